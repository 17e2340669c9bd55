def test_the_example_has_no_broken_link_or_stale_memory(example):
    done = example.run("check")
    assert done.returncode == 0, done.stdout
