from rara_assets.storage.disk import Disk, Scratch


def test_each_step_is_durable_before_the_next_gets_its_names(tmp_path, monkeypatch):
    disk, events, rename = Disk(tmp_path), [], Disk.rename
    scratch = Scratch(disk, "test")
    first, second = (scratch.write("raw", [content]) for content in (b"1", b"2"))
    monkeypatch.setattr(disk, "flush", lambda path: events.append(f"flush {path}"))
    monkeypatch.setattr(disk, "rename", lambda *move: events.append(f"name {move[1]}") or rename(disk, *move))
    disk.publish({first: "data/a"}, {}, {second: "data/b"})
    folders = ["flush ", "flush data"]
    assert events == [f"flush {first}", f"flush {second}", "name data/a", *folders, "name data/b", *folders]
    assert (disk.read("data/a"), disk.read("data/b")) == (b"1", b"2")
