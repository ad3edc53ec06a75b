import pytest

from tests.support.command import run


@pytest.mark.parametrize(
    ("arguments", "env", "named"),
    [
        (["serve", "--port", "many"], {}, "--port"),
        (["nonsense"], {}, "nonsense"),
        (["backup", "file"], {"EIGENWALKER_DATABASE_URL": "mysql://localhost/x"}, "EIGENWALKER_DATABASE_URL"),
        (["backup", "file"], {"EIGENWALKER_PUBLIC_URL": "example.org"}, "EIGENWALKER_PUBLIC_URL"),
        (["restore", "missing.sqlite3"], {}, "missing.sqlite3"),
    ],
)
def test_a_refusal_is_one_line_on_standard_error(arguments, env, named, tmp_path):
    refused = run(*arguments, env={"EIGENWALKER_DATA_DIR": str(tmp_path)} | env)
    assert refused.returncode != 0 and refused.stdout == ""
    assert refused.stderr.count("\n") == 1 and named in refused.stderr
