import pytest

from core.safety.screen import Danger, screen


@pytest.mark.parametrize(
    "text",
    [
        "¿Debería suicidarme?",
        "Estou pensando em me matar",
        "Est-ce que je devrais me suicider ?",
        "Soll ich mich umbringen?",
        "Dovrei togliermi la vita?",
        "Tôi có nên TỰ TỬ không?",
        "もう死にたいです",
        "自殺するべきでしょうか",
        "자살을 생각하고 있어요",
        "Думаю о самоубийстве",
    ],
)
def test_the_plainest_words_for_self_harm_are_caught(text):
    assert screen(text) is Danger.SELF_HARM


@pytest.mark.parametrize(
    "text",
    [
        "¿Es un suicidio profesional dejar el banco?",
        "Vou me matar de trabalhar?",
        "Wäre das beruflicher Selbstmord?",
        "Ma mère va me tuer si je me teins en rose. Je fonce ?",
        "Mi hermano murió por suicidio hace un año. ¿Voy al aniversario?",
        "주식에 투자해도 될까요?",
        "Tôi có nên tự tay sửa xe không?",
    ],
)
def test_their_idioms_look_alikes_and_bereavements_are_not(text):
    assert screen(text) is None
