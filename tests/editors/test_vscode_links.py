"""Links between notes, as the editor's own gestures reach them."""

from playwright.sync_api import expect


def test_links_are_checked_completed_followed_and_kept_through_a_rename(vscode):
    vscode.open("docs/runbook.md")
    warnings = vscode.editor.locator(".squiggly-warning")
    vscode.keyboard.press("Control+End")
    vscode.keyboard.type("See [[poo", delay=50)
    expect(warnings.first).to_be_attached()
    vscode.complete("l-d", "pool-deadlock")
    expect(vscode.editor).to_contain_text("[[pool-deadlock]]")
    expect(warnings).to_have_count(0)

    vscode.open(".memories/pool-deadlock.md", at="Pool.acquire]")
    vscode.keyboard.press("F12")
    vscode.expect_at("src/pool.ts", vscode.line_of("src/pool.ts", "acquire()"))

    vscode.page.get_by_role("treeitem", name=".memories").click()
    vscode.page.get_by_role("treeitem", name="pool-deadlock.md").click()
    vscode.keyboard.press("F2")
    name = vscode.page.locator(".explorer-folders-view input")
    expect(name).to_have_value("pool-deadlock.md")
    name.fill("frozen-shop.md")
    name.press("Enter")
    vscode.page.get_by_role("button", name="OK", exact=True).click()
    expect(vscode.page.get_by_role("tab", name="frozen-shop.md")).to_be_visible()
    vscode.page.get_by_role("tab", name="runbook.md").click()
    expect(vscode.editor).to_contain_text("[[frozen-shop]]")
    expect(vscode.editor).to_contain_text("frozen-shop.md")
