import pytest

from chat.local.backend import BackendError, Sender
from chat.local.engine.queue import MAX_WAITING, SEATS, Job, Queue


def job(visitor, address="home", seconds=20):
    return Job(None, 15, 80, seconds, Sender(visitor, address))


def queue_of(*jobs):
    queue = Queue()
    for each in jobs:
        queue.add(each, [])
    return queue


def paced(seconds_each):
    queue = Queue()
    queue.note_work(seconds_each)
    queue.note_finished(job(0))
    return queue


def test_everyones_first_message_goes_before_anyones_second():
    queue = queue_of(job(1), job(1), job(1), job(2), job(3, "cafe"))
    assert [queue.take().sender.visitor for _ in range(5)] == [1, 3, 1, 2, 1]


def test_a_flood_of_new_visitors_from_one_address_gives_up_its_last_place():
    flood = [job(number, "bot") for number in range(SEATS + MAX_WAITING)]
    queue = queue_of(*flood, person := job(99))
    assert queue.jobs[1] is person
    assert flood[-1].result.exception().cause == "busy"
    assert len(queue.jobs) == len(flood)


def test_newcomers_cannot_keep_a_second_message_waiting_for_ever():
    queue = queue_of(job(1), second := job(1))
    taken = []
    for number in range(2, 6):
        queue.add(job(number, f"house {number}"), [])
        taken.append(queue.take())
    assert second in taken


@pytest.mark.parametrize(
    ("seconds_each", "admitted"), [(0.05, 72), (0.3, 30), (1, 14), (6, 3), (60, 1)]
)
def test_a_message_whose_turn_would_come_too_late_is_refused_at_once(seconds_each, admitted):
    queue = paced(seconds_each)
    for number in range(80):
        try:
            queue.add(job(number), [])
        except BackendError as error:
            assert error.cause == "busy"
    assert len(queue.jobs) == admitted


def test_a_message_that_has_waited_a_third_of_its_time_gives_up():
    queue = queue_of(late := job(1), prompt := job(2))
    late.arrived -= 7
    queue.drop_stale()
    assert (late.result.exception().cause, queue.jobs) == ("busy", [prompt])


def test_one_stall_does_not_turn_the_next_crowd_away():
    queue = Queue()
    for seconds in [0.3] * 20 + [600]:
        queue.note_work(seconds)
        queue.note_finished(job(0))
    for number in range(16):
        queue.add(job(number), [])
    assert len(queue.jobs) == 16


def test_a_machine_that_stays_slow_is_soon_believed():
    queue = paced(0.3)
    for _ in range(5):
        queue.note_work(60)
        queue.note_finished(job(0))
    queue.add(job(1), [])
    with pytest.raises(BackendError, match="Too many"):
        queue.add(job(2), [])
