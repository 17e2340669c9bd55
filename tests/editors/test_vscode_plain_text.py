"""Whatever a note holds, the editor shows it as text."""

from playwright.sync_api import expect

TITLE = "Quokka <b>bold</b> $(bug) [run](command:memls.showLog)"
BODY = (
    "The quokka_cache holds <img src=missing.png> and ![picture](missing.png) and "
    "<script>document.body.remove()</script> and [click](command:memls.showLog) for quokka users."
)
NOTE = f"---\ntitle: '{TITLE}'\nabout: [quokka.py::quokka_cache]\n---\n\n{BODY}\n"
MARKUP = "img, script, iframe, a[href^='command:'], a[data-href^='command:'], .codicon-bug"


def test_note_text_never_becomes_markup(vscode, example):
    example.write({"quokka.md": NOTE, "quokka.py": "def quokka_cache():\n    return {}\n"})
    search = vscode.sidebar()
    search.locator("#query").fill("quokka holds")
    hit = search.locator("#hits li", has_text="quokka.md")
    expect(hit.locator(".title")).to_have_text(TITLE)
    expect(hit.locator(f"{MARKUP}, b")).to_have_count(0)

    vscode.open("quokka.py", at="quokka_cache")
    expect(vscode.hover("Quokka").locator(".markdown-hover").locator(MARKUP)).to_have_count(0)
    this_file = vscode.section("This File")
    expect(this_file).to_contain_text(TITLE)
    expect(this_file.locator(MARKUP)).to_have_count(0)

    vscode.run("memls: Search Memories")
    vscode.picker_input.fill("quokka holds")
    expect(vscode.picker).to_contain_text("Quokka <b>bold</b>")
    expect(vscode.picker.locator(MARKUP)).to_have_count(0)
    vscode.keyboard.press("Escape")

    vscode.run("memls: Add Alias")
    vscode.answer("nickname", "[run](command:memls.showLog)")
    expect(vscode.picker).to_contain_text("stand for")
    expect(vscode.picker.locator(".quick-input-message a")).to_have_count(0)
    vscode.answer("stand for", "something else")
    vscode.pick("This project")
    expect(vscode.toasts).to_contain_text("(command:memls.showLog)")
    expect(vscode.toasts.locator(".notification-list-item-message a")).to_have_count(0)

    vscode.run("memls: Ask Memories…")
    vscode.answer("quoted from your notes", "What does the quokka cache hold?")
    report = vscode.report()
    expect(report).to_contain_text(TITLE)
    expect(report).to_contain_text("<script>document.body.remove()</script>")
    expect(report.locator(f"{MARKUP}, b")).to_have_count(0)
