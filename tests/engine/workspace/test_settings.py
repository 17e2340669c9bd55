import os
import re

import pytest

from memls_engine.errors import MemlsError
from memls_engine.workspace.layout import open_layout
from tests.support import Project


@pytest.fixture
def user(home):
    return Project(home / "memls")


def settings_of(project, text):
    return open_layout(project.write({".memls.toml": text}).root).settings


def test_the_workspace_lies_over_the_user(project, user):
    user.write({"config.toml": 'exclude = ["a"]\nboundary = "mine"\nsemantic = true'})
    settings = settings_of(project, 'exclude = ["b"]\nboundary = "ours"')
    assert (settings.exclude, settings.boundary, settings.semantic) == (("a", "b"), "ours", True)
    assert not settings_of(project, "semantic = false").semantic


@pytest.mark.parametrize(
    "saved",
    [
        b'\xef\xbb\xbfexclude = ["caf\xc3\xa9/**"]\r\n',
        'exclude = ["café/**"]\r\n'.encode("utf-16"),
        'exclude = ["café/**"]'.encode("cp1252"),
        '# Old\rexclude = ["café/**"]\r',
        'Exclude = "café/**"',
        "exclude = [' café\\** ', '']",
    ],
)
def test_files_as_people_save_them(project, saved):
    assert settings_of(project, saved).exclude == ("café/**",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\nexclude = [vendor]", "line 2"),
        ('exclude = ["docs\\old"]', "single quotes"),
        ("exclude =\xa0[]", "\\xa0"),
        ("exclude = 3", "exclude must be a list"),
        ("exclude = [1]", "exclude must be a list"),
        ('excludes = ["a"]', "did you mean 'exclude'"),
        ('exclude = ["a"]\nExclude = ["b"]', "'exclude' is given twice"),
        ('[memls]\nexclude = ["a"]', "'exclude' belongs at the top"),
        ('[stores]\nnt = false\nexclude = ["a"]', "'exclude' belongs at the top"),
        ('semantic = "yes"', "semantic must be true or false"),
        ("boundary = 1", "boundary must be text"),
        ('[stores]\n"a/b" = false', "a store's name"),
        (f"exclude = {['a'] * 1001}", "limit of 1,000"),
        ("exclude = " + "[" * 5000, "nested too deeply"),
        (b"\0\1\2\0\0\3", "binary"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_wrong_file_gets_one_line_with_its_name_and_the_cause(project, text, cause):
    with pytest.raises(MemlsError, match=re.escape(cause)) as refusal:
        settings_of(project, text)
    assert ".memls.toml" in str(refusal.value)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[stores]\nclaud = false", "needs a path"),
        ('[stores.x]\npath = "a"\nformat = "word"', "format must be one of"),
        ('[stores]\nx = ""', "path is empty"),
        ('[stores]\npersonal = "a"', "MEMLS_HOME"),
        ('[stores]\nworkspace = "a"', "another name"),
        ('stores = ["a"]', "stores must be a table"),
    ],
)
def test_a_wrong_store_in_the_users_file(project, user, text, cause):
    user.write({"config.toml": text})
    with pytest.raises(MemlsError, match=cause):
        open_layout(project.root)


@pytest.mark.parametrize(
    ("name", "meant"), [("claude_memory", "claude-memory"), ("ntt", "nt"), ("valt", "vault")]
)
def test_a_misspelt_store_in_the_workspaces_file_gets_a_warning(project, user, name, meant):
    user.write({"config.toml": '[stores]\nvault = "a"\ncopilot-3 = false'})
    others = ("vault", "copilot-2", "basic-memory-work", "a-teammates")
    text = "[stores]\n" + "".join(f"{store} = false\n" for store in (name, *others))
    (warning,) = settings_of(project, text).warnings
    assert f"did you mean {meant!r}" in warning


def test_a_key_from_a_later_version_is_passed_over_with_a_warning(project):
    (warning,) = settings_of(project, "colour = 3").warnings
    assert "'colour'" in warning


def test_a_workspace_cannot_widen_what_is_read_or_fetched(project, user, tmp_path):
    user.write({"config.toml": "[stores]\nnt = false"})
    text = f"semantic = true\nmodel = 'x/y'\n[stores]\nnt = true\nout = '{tmp_path}'"
    settings = settings_of(project, text)
    assert (settings.semantic, settings.model, settings.named_stores) == (False, None, ())
    assert settings.stores_off == {"nt"}
    assert len(settings.warnings) == 3


def test_settings_that_are_a_pipe_or_a_link_to_outside_are_refused(project, tmp_path):
    file = project.root / ".memls.toml"
    os.mkfifo(file)
    with pytest.raises(MemlsError, match="not a regular file"):
        open_layout(project.root)
    file.unlink()
    (tmp_path / "other.toml").write_text("password = 1")
    file.symlink_to(tmp_path / "other.toml")
    with pytest.raises(MemlsError, match="leaves the workspace"):
        open_layout(project.root)


def test_the_environment_switches_meaning_search(project, user, monkeypatch):
    monkeypatch.setenv("MEMLS_SEMANTIC", "1")
    assert open_layout(project.root).settings.semantic
    user.write({"config.toml": "semantic = true"})
    monkeypatch.setenv("MEMLS_SEMANTIC", "0")
    assert not open_layout(project.root).settings.semantic
    monkeypatch.setenv("MEMLS_SEMANTIC", "perhaps")
    with pytest.raises(MemlsError, match="MEMLS_SEMANTIC"):
        open_layout(project.root)
