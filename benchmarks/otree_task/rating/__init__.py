from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, Page, models, widgets


class C(BaseConstants):
    NAME_IN_URL = "rating"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = 20


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    value = models.IntegerField(choices=[1, 2, 3, 4, 5, 6], widget=widgets.RadioSelectHorizontal)


class Rate(Page):
    form_model = "player"
    form_fields = ["value"]  # noqa: RUF012


page_sequence = [Rate]
