import pytest

from chat import jobs
from chat.answering import reranker

QUESTION = "How many people live in Berlin?"
PASSAGES = [
    "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square "
    "kilometers.",
    "Berlin is well known for its museums.",
]


def test_the_converted_model_gives_the_logits_that_it_gave_in_training(meaning):
    assert reranker.score(QUESTION, PASSAGES) == pytest.approx([3.87, -4.05], abs=0.3)


def test_a_passage_scores_the_same_in_any_company(meaning):
    assert reranker.score(QUESTION, PASSAGES[1:]) == reranker.score(QUESTION, PASSAGES)[1:]


@pytest.mark.parametrize("text", ["", "\ud800\x00", "word " * 5000], ids=["empty", "odd", "long"])
def test_any_text_gets_a_score(meaning, text):
    (logit,) = reranker.score(text, [text])
    assert -15 < logit < 15


def test_there_are_no_scores_with_the_model_off(settings, tmp_path):
    settings.PARLEY_MODEL_DIR = tmp_path
    jobs.fetch_reranker()
    assert reranker.score(QUESTION, PASSAGES) is None
    assert not any(tmp_path.iterdir())


def test_scoring_downloads_nothing(settings, tmp_path):
    settings.PARLEY_LOCAL_MODEL, settings.PARLEY_MODEL_DIR = "", tmp_path
    assert reranker.score(QUESTION, PASSAGES) is None
    assert not any(tmp_path.iterdir())


def test_the_job_replaces_a_damaged_model_and_keeps_only_the_small_form(settings, tmp_path):
    settings.PARLEY_LOCAL_MODEL, settings.PARLEY_MODEL_DIR = "", tmp_path
    folder = tmp_path / reranker.REPOSITORY.replace("/", "--")
    folder.mkdir()
    (folder / reranker.GRAPH).write_bytes(b"cut short")
    assert reranker.score(QUESTION, PASSAGES) is None
    jobs.fetch_reranker()
    answer, other = reranker.score(QUESTION, PASSAGES)
    assert answer > 0 > other
    assert not (folder / reranker.WEIGHTS).exists()
