import random

from training.answers.pairs import draw_pairs, read_listings, read_people, read_questions


def test_no_sentence_both_answers_a_question_and_does_not():
    for listing in read_listings() + read_questions():
        assert all(set(line.answered).isdisjoint(line.unanswered) for line in listing)


def test_every_question_is_drawn_with_its_own_sentence(tmp_path):
    (tmp_path / "lamp.txt").write_text("# Lamp | | old\nTall | how tall; height | how wide\n")
    pairs = draw_pairs(read_listings(tmp_path.glob("*.txt")), random.Random(0))
    answers = [pair.sentence for pair in pairs if pair.answers]
    assert ["Tall" in sentence for sentence in answers] == [True, True]
    assert any("how wide" in pair.question and not pair.answers for pair in pairs)


def test_the_labels_of_peoples_questions_count_lines_from_one(tmp_path):
    (tmp_path / "product_questions.txt").write_text("\n".join(map(str, range(1, 6001))))
    (line,), *_ = read_people(tmp_path)
    assert line.answered == ["1698", "1200"]
