"""Progress in the status bar."""

from svmgui.gui import results


def test_a_slow_fit_shows_progress_and_is_cancelled(user, gate, monkeypatch):
    monkeypatch.setattr(results, "fit_document", lambda document, watch, before: gate.hold(watch))
    user.click((0, 2.5))
    user.wait(user.status.cancel.isVisible)
    user.press(user.status.cancel)
    user.wait()
    assert (user.results.fit, user.banner.remedy.text()) == (None, "Train again")


def test_the_progress_ends_with_the_job(user, gate, monkeypatch):
    status, fit = user.status, results.fit_document

    def held(document, watch, before):
        gate.hold(watch)
        return fit(document, watch, before)

    monkeypatch.setattr(results, "fit_document", held)
    user.click((0, 2.5))
    user.wait(status.progress.isVisible)
    status._polling.stop()
    gate.opened.set()
    user.wait()
    assert status.progress.isHidden()
    assert status.figures.isVisible()
