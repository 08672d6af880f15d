from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.debate.confidence_forecast import Answer, ForecastTally, Happened
from core.journal.calibration import bands_of, grade_of


@pytest.mark.parametrize(
    ("yes", "no", "brier"),
    [
        ({70: 1}, {}, 0.09),
        ({}, {70: 1}, 0.49),
        ({50: 3}, {50: 4}, 0.25),
        ({90: 1, 60: 1}, {20: 1, 99: 1}, (0.01 + 0.16 + 0.04 + 0.9801) / 4),
        ({}, {}, None),
    ],
)
def test_the_brier_score_is_as_worked_out_on_paper(yes, no, brier):
    assert ForecastTally(yes=yes, no=no).brier == pytest.approx(brier)


@given(st.lists(st.builds(Answer, st.integers(1, 99), st.sampled_from(Happened)), min_size=1))
def test_a_tally_scores_as_its_answers_do_one_by_one_and_each_falls_in_one_band(answers):
    tally = ForecastTally.of(Counter(answers))
    gaps = [(sure / 100 - (happened == "yes")) ** 2 for sure, happened in answers]
    assert tally.brier == pytest.approx(sum(gaps) / len(gaps))
    assert sum(band.count for band in bands_of(tally)) == len(answers)


@pytest.mark.parametrize(
    ("came_true", "count", "interval"), [(5, 10, (0.2366, 0.7634)), (0, 10, (0, 0.2775)), (1, 1, (0.2065, 1))]
)
def test_a_band_has_wilsons_interval(came_true, count, interval):
    (band,) = bands_of(
        ForecastTally.of(
            Counter([Answer(70, Happened.YES)] * came_true + [Answer(70, Happened.NO)] * (count - came_true))
        )
    )
    assert band.interval == pytest.approx(interval, abs=1e-4)


def test_a_band_is_off_only_when_its_confidence_lies_outside_its_interval():
    fair, too_sure = bands_of(ForecastTally(yes={70: 3, 80: 2, 90: 5}, no={70: 5, 90: 5}))
    assert (fair.count, fair.came_true, fair.confidence, fair.is_off) == (10, 5, 0.72, False)
    assert too_sure.is_off
    assert not bands_of(ForecastTally(no={90: 1}))[0].is_off


@pytest.mark.parametrize(
    ("yes", "no", "grade"),
    [
        ({99: 9}, {}, "too_early"),
        ({99: 10}, {}, "sharp"),
        ({80: 8}, {80: 2}, "good"),
        ({70: 7}, {70: 3}, "fair"),
        ({50: 5}, {50: 5}, "like_a_coin"),
        ({90: 5}, {90: 5}, "worse_than_a_coin"),
    ],
)
def test_a_score_is_put_in_words_from_ten_answers(yes, no, grade):
    assert grade_of(ForecastTally(yes=yes, no=no)) == grade
