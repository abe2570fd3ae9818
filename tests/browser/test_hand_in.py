"""The Hand in button makes a file that the marker reads."""

from playwright.sync_api import expect

from looplab_site.grading.work import read_work

KEY = "sk-" + "Ab3dEf6hIj9kLm2nOp5qRs8t"


def hand_in(page, name):
    page.get_by_label("Your name or student number").fill(name)
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text(download.value.suggested_filename)
    data = download.value.path().read_bytes()
    assert KEY.encode() not in data
    return read_work(data, download.value.suggested_filename)


def test_a_lesson_and_the_home_page_hand_in_the_same_work(page, site, notebook):
    page.goto(site.url("index.html"))
    page.get_by_role("button", name="Hand in").click()
    page.get_by_label("Your name or student number").fill("Ada")
    page.get_by_role("button", name="Make my file").click()
    expect(page.get_by_role("dialog")).to_contain_text("no lesson that you have changed")

    notebook.open("00-start-here", wait_for_python=False)
    notebook.set_source(notebook.find('check("serve")'), f'key = "{KEY}"')
    page.get_by_role("button", name="Menu").click()
    page.get_by_role("button", name="Hand in").click()
    work = hand_in(page, " Zoë 李 ")
    [lesson] = work.notebooks
    assert (work.typed_name, lesson.lesson) == ("Zoë 李", "00-start-here")
    assert [c.source for c in lesson.cells if c.exercise == "serve"] == ['key = "[key removed]"']

    page.goto(site.url("index.html"))
    page.get_by_role("button", name="Hand in").click()
    assert hand_in(page, "s1234567").notebooks == work.notebooks
