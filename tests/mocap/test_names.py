import numpy as np
import pytest

from eigenwalker import mocap
from eigenwalker.errors import InvalidInputError
from eigenwalker.gait import walker as w
from eigenwalker.gait.walker_set import built_in
from tests.support.recordings import RATE_HZ, as_joints, as_markers, walk

MARKERS = as_markers(walk())
LIMBS = ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
PLUG_IN_GAIT = ("ASI", "PSI", "KNE", "ANK", "SHO", "ELB", "WRA", "WRB")
MARKER_STYLES = {
    "Rehazenter": "{s}_IAS {s}_IPS {s}_FLE {s}_FAL {s}_SAE {s}_HLE {s}_RSP {s}_UHE",
    "OpenSim": "{s}.ASIS {s}.PSIS {s}.Knee.Lat {s}.Ankle.Lat {s}.Acromium {s}.Elbow "
    "{s}.Wrist.Lat {s}.Wrist.Med",
    "Rajagopal": "{s}ASI {s}PSI {s}LFC {s}LMAL {s}ACR {s}LEL {s}FAradius {s}FAulna",
    "Qualisys": "Q_Waist{s}Front Q_Waist{s}Back Q_{s}KneeOut Q_{s}AnkleOut Q_{s}ShoulderTop Q_{s}ElbowOut "
    "Q_{s}WristIn Q_{s}WristOut",
    "OpenCap's lab": "{s}.ASIS {s}.PSIS {s}_knee {s}_ankle {s}_Shoulder {s}_elbow_lat {s}_wrist_radius "
    "{s}_wrist_ulna",
    "Xsens": "p{s}ASI p{s}PSI p{s}KneeLatEpicondyle p{s}LatMalleolus p{s}Acromion p{s}ArmLatEpicondyle "
    "p{s}RadialStyloid p{s}UlnarStyloid",
    "numbered wrists": "{s}_IAS {s}_IPS {s}_FLE {s}_FAL {s}_SAJ {s}_HLE {s}W1 {s}W2",
    "prefixed": " ".join(f"Anna_B:{{s}}{name}" for name in PLUG_IN_GAIT),
    "hyphenated": " ".join(f"P01-{{s}}{name}" for name in PLUG_IN_GAIT),
    "two colons": " ".join(f"Anna::{{s}}{name}" for name in PLUG_IN_GAIT),
    "mistyped": "{s}asis {s}psis {s}_knee {s}_ANKEL_LAT {s}_acromoin {s}_elbow {s}_WIRST_LAT {s}_WRITS_MED",
}
SKELETONS = {
    "Mixamo": "mixamorig:{S}Arm mixamorig:{S}ForeArm mixamorig:{S}Hand mixamorig:{S}UpLeg mixamorig:{S}Leg "
    "mixamorig:{S}Foot",
    "Kinect": "Shoulder{S} Elbow{S} Wrist{S} Hip{S} Knee{S} Ankle{S}",
    "Azure": "SHOULDER_{S} ELBOW_{S} WRIST_{S} HIP_{S} KNEE_{S} ANKLE_{S}",
    "Unreal": "upperarm_{s} lowerarm_{s} hand_{s} thigh_{s} calf_{s} foot_{s}",
    "Biped": "Bip01_{s}_UpperArm Bip01_{s}_Forearm Bip01_{s}_Hand Bip01_{s}_Thigh "
    "Bip01_{s}_Calf Bip01_{s}_Foot",
    "Mixamo, no colon": " ".join(
        f"mixamorig{{S}}{b}" for b in ("Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot")
    ),
    "Motive": "{s}UArm {s}FArm {s}Hand {s}Thigh {s}Shin {s}Foot",
    "Daz": "{s}ShldrBend {s}ForearmBend {s}Hand {s}ThighBend {s}Shin {s}Foot",
    "OpenPose": "{s}Shoulder {s}Elbow {s}Wrist {s}Hip {s}Knee {s}Ankle",
}


def fit_points(points, **options):
    recording = mocap.Recording(tuple(points), np.stack(list(points.values()), axis=1), RATE_HZ, 1.0)
    return mocap.fit(recording, mocap.Options(**options))


def below_the_head(coefficients):
    return w.terms(coefficients)[:, w.CLAVICLES :]


def test_markers_lead_to_the_joint_centres():
    assert np.abs(fit_points(MARKERS).coefficients - built_in().coefficients[0]).max() < 15


@pytest.mark.parametrize("style", MARKER_STYLES)
def test_marker_names_need_no_configuration(style):
    points = {
        new.format(s=side): MARKERS[side + old]
        for side in "LR"
        for old, new in zip(PLUG_IN_GAIT, MARKER_STYLES[style].split(), strict=True)
    }
    expected = below_the_head(fit_points(MARKERS).coefficients)
    assert below_the_head(fit_points(points).coefficients) == pytest.approx(expected, abs=0.1)


def test_two_people_with_the_same_labels_are_not_mixed():
    first = np.stack(list(MARKERS.values()), axis=1)
    points = np.hstack([first, first + 1000])
    points[0, : len(MARKERS) : 3] = np.nan
    fit = mocap.fit(mocap.Recording((*MARKERS, *MARKERS), points, RATE_HZ, 1.0))
    assert fit.coefficients == pytest.approx(fit_points(MARKERS).coefficients, abs=0.1)


@pytest.mark.parametrize("style", SKELETONS)
def test_skeleton_names_need_no_configuration(style):
    joints = as_joints(walk())
    points = {
        name.format(S=side, s=side[0]): joints[f"{side.lower()}_{joint}"]
        for side in ("Left", "Right")
        for joint, name in zip(LIMBS, SKELETONS[style].split(), strict=True)
    }
    expected = below_the_head(built_in().coefficients[0])
    assert below_the_head(fit_points(points).coefficients) == pytest.approx(expected, abs=2)


def test_a_missing_joint_is_named_with_what_was_looked_for():
    with pytest.raises(InvalidInputError, match=r"no left knee \(looked for LKNE, L_FLE"):
        fit_points({name: track for name, track in MARKERS.items() if name != "LKNE"})
    with pytest.raises(InvalidInputError, match=r"no right elbow \(looked for RightElbow"):
        fit_points({name: track for name, track in as_joints(walk()).items() if name != "right_elbow"})


def test_a_marker_that_is_never_seen_counts_as_missing():
    with pytest.raises(InvalidInputError, match="no right ankle"):
        fit_points(MARKERS | {"RANK": MARKERS["RANK"] * np.nan})


def test_a_models_joint_centre_stands_in_for_a_marker():
    points = {name: track for name, track in MARKERS.items() if name != "LKNE"}
    fit = fit_points(points | {"LFEO": walk()[:, w.LEFT_KNEE]})
    assert fit.coefficients == pytest.approx(fit_points(MARKERS).coefficients, abs=6)


def test_a_mapping_file_adds_names(tmp_path):
    renamed = {"LKNE": "Knie L", "RKNE": "Knie R", "LWRA": "Daumen", "LWRB": "Kleinfinger"}
    points = {renamed.get(name, name): track for name, track in MARKERS.items()}
    mapping = tmp_path / "names.toml"
    mapping.write_text('knee_lateral = "Knie *"\nleft_wrist = ["absent", "Daumen + Kleinfinger"]\n')
    assert fit_points(points, mapping=mapping).coefficients == pytest.approx(fit_points(MARKERS).coefficients)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('left_nose = "N"', "unknown key 'left_nose'"),
        ("knee = 3", "is not a name"),
        ("knee = { A = 0.2 }", "add up to 1"),
        ("knee: A", "not TOML"),
    ],
)
def test_a_faulty_mapping_is_explained(tmp_path, text, cause):
    (tmp_path / "names.toml").write_text(text)
    with pytest.raises(InvalidInputError, match=cause):
        fit_points(MARKERS, mapping=tmp_path / "names.toml")


def test_one_of_several_people_has_to_be_chosen():
    other = as_markers(walk(5))
    points = {f"Ann:{n}": track for n, track in MARKERS.items()} | {f"Bo:{n}": t for n, t in other.items()}
    with pytest.raises(InvalidInputError, match=r"several people.*'Ann', 'Bo'"):
        fit_points(points)
    assert fit_points(points, subject="Bo").coefficients == pytest.approx(fit_points(other).coefficients)
