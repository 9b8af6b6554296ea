from sidecut.work.play_queue import PlayQueue

SONGS = list(range(1, 21))


def started(songs=(1, 2, 3, 4), index=0, **options):
    queue = PlayQueue(seed=0)
    queue.start(list(songs), index, **options)
    return queue


def ahead(queue, step=1):
    return [int(queue.ids[index]) for index in queue.onward(step)]


def test_songs_queued_by_hand_come_before_the_list_and_outlast_it():
    queue = started(index=1)
    queue.add([7])
    queue.add([8])
    queue.play_next([9])
    assert (queue.current, ahead(queue)) == (2, [9, 7, 8, 3, 4])
    queue.advance(2)
    queue.start([5, 6], 0)
    assert (queue.current, ahead(queue)) == (5, [7, 8, 6])


def test_songs_can_be_queued_before_anything_plays():
    queue = PlayQueue()
    queue.add([7])
    queue.play_next([8])
    queue.set_shuffled(True)
    queue.set_shuffled(False)
    assert (queue.current, ahead(queue), ahead(queue, -1)) == (None, [8, 7], [])


def test_shuffle_starts_with_the_chosen_song_and_can_be_undone():
    queue = PlayQueue(seed=0)
    queue.set_shuffled(True)
    queue.start(SONGS, 9)
    assert queue.current == 10
    assert ahead(queue) != sorted(ahead(queue)) == [each for each in SONGS if each != 10]
    queue.advance(1)
    queue.play_next([99])
    heard = queue.current
    queue.set_shuffled(False)
    assert (queue.current, ahead(queue)) == (heard, [99, *SONGS[heard:]])


def test_repeat_goes_around_and_shuffles_each_round_anew():
    queue = started(index=2)
    queue.repeat = "all"
    assert (ahead(queue), ahead(queue, -1)) == ([4, 1, 2, 3], [2, 1, 4, 3])
    queue.set_shuffled(True)
    queue.start(SONGS, 0)
    first = queue.ids.tolist()
    queue.advance(19)
    queue.advance(next(queue.onward(1)))
    assert queue.index == 0
    assert first != queue.ids.tolist()
    assert sorted(queue.ids) == SONGS


def test_moving_and_removing_keep_the_current_song():
    queue = started(index=1)
    queue.move([3], 2)
    assert not queue.remove([0])
    assert (queue.current, ahead(queue)) == (2, [4, 3])
    assert queue.remove([0])
    assert ahead(queue) == [4, 3]


def test_the_queue_follows_its_list_but_keeps_what_was_queued_by_hand():
    queue = started([1, 2, 3, 1])
    queue.play_next([2])
    assert not queue.follow([1, 3, 5])
    assert (queue.current, ahead(queue)) == (1, [2, 3, 5])
    assert queue.follow([3, 5])


def test_a_search_s_songs_gain_none_and_a_new_list_spares_the_current_song():
    queue = started([2, 4], listed=[1, 2, 3, 4])
    assert not queue.follow([1, 3, 5])
    assert (queue.current, ahead(queue)) == (2, [])


def test_a_rearranged_list_plays_on_from_the_current_songs_new_place():
    queue = started((1, 2, 3, 2, 4), index=2)
    queue.add([9])
    queue.follow([4, 2, 3, 5, 1, 2], in_order=True)
    assert (queue.current, ahead(queue)) == (3, [9, 5, 1, 2])


def test_an_order_of_the_users_own_outlasts_edits_of_the_list():
    by_a_column = started((3, 2, 1), listed=[1, 2, 3])
    by_a_column.follow([2, 1, 3], in_order=True)
    dragged = started()
    dragged.move([3], 1)
    dragged.follow([1, 5, 2, 3, 4], in_order=True)
    assert (ahead(by_a_column), ahead(dragged)) == ([2, 1], [4, 2, 3, 5])


def test_a_song_that_was_queued_by_hand_and_heard_does_not_come_again():
    queue = started()
    queue.play_next([9])
    queue.advance(2)
    queue.follow([1, 2, 4, 3], in_order=True)
    assert (queue.current, ahead(queue)) == (2, [4, 3])


def test_a_saved_queue_is_whole_and_follows_merged_tracks():
    songs, again = list(range(1, 501)), PlayQueue()
    again.restore(started(songs, 400).saved(with_list=False), {song: song for song in songs} | {401: 7})
    assert (again.current, len(again.ids)) == (7, 500)
