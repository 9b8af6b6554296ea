from benchmarks import kills


def test_a_kill_at_any_stage_loses_nothing(tmp_path):
    assert kills.run(tmp_path, kills=10, seed=1) == []
