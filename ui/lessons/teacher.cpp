#include "ui/lessons/teacher.h"

#include "ui/lessons/step_dialog.h"
#include "ui/main_window.h"
#include "ui/model/paths.h"
#include "ui/workspaces/explore/explore_workspace.h"

#include <utility>

namespace patchlab::ui {
namespace {

/// Every kind of scene after Explore's and Denoise's is a page of Theory.
int workspaceOf(const Scene& scene) {
    return std::min(static_cast<int>(scene.index()), 2);
}

} // namespace

Teacher::Teacher(MainWindow& window)
    : window_(window), lesson_(window.shell().lesson), column_(new LessonColumn(lesson_)),
      allControls_(
          toggleButton("allControls", tr("All controls"), tr("Shows every panel and setting, or hides them again."))),
      rehearsal_(window.shell().results, window.shell().samples) {
    Document& document = window.shell().document;
    connect(column_, &LessonColumn::turnWanted, this, [this](int by) {
        by == 1 && lesson_.leadsOn() ? giveBuiltIn(lesson_.builtIn() + 1)
                                     : give(awaited_.value_or(lesson_.position()) + by);
    });
    connect(column_, &LessonColumn::closeWanted, this, &Teacher::stop);
    connect(allControls_, &QToolButton::toggled, this, &Teacher::applyFocus);
    connect(&lesson_, &Lesson::loaded, this, &Teacher::stop);
    connect(&window.shell().activity, &ActivityBar::idle, this, &Teacher::rehearseIfIdle, Qt::QueuedConnection);
    connect(&document, &Document::opening, this, [this] { awaited_.reset(); });
    connect(&document, &Document::sourceChanged, this, [this, &document] {
        if (teaching() && !awaited_ && !document.source().turned) {
            allControls_->setChecked(true); // The user has opened a picture of their own.
        }
    });
    connect(&window.shell().activity, &ActivityBar::cancelled, this, [this] { awaited_.reset(); });
    // A step whose picture is missing keeps its words, and the way on to the next.
    connect(&document.jobs(), &JobRunner::failed, this, [this] {
        if (const std::optional<int> step = std::exchange(awaited_, {})) {
            lesson_.turnTo(*step);
            column_->setNumbers({});
            teaching_ = true;
            allControls_->setChecked(false);
            applyFocus();
            window_.workspace().setFocusOn({true, {"none"}});
        }
    });
}

void Teacher::giveBuiltIn(int number) {
    window_.explore().files().askBeforeLosingSteps([this, number] {
        lesson_.loadBuiltIn(number);
        give(lesson_.position());
    });
}

void Teacher::give(int step) {
    if (!lesson_.has(step)) {
        return;
    }
    Scene scene = lesson_.steps()[step].scene;
    Document& document = window_.shell().document;
    rehearsal_.stop();
    if (const ScenePicture* picture = scenePicture(scene)) {
        document.whenAllowed(Document::Loss::File, [this, step, &document, wanted = *picture] {
            document.open(located(wanted, window_.shell().samples), [this, step] { stage(step); });
            awaited_ = step;
        });
    } else {
        if (std::exchange(awaited_, {})) {
            document.jobs().cancel();
        }
        stage(step);
    }
}

void Teacher::stage(int index) {
    if (!lesson_.has(index)) {
        return;
    }
    LessonStep step = lesson_.steps()[index];
    awaited_ = index;
    const bool starting = !teaching();
    window_.messages().hide();
    // The workspace gets this step's focus as it is shown, so that the window never has to make room for more.
    lesson_.turnTo(index);
    teaching_ = true;
    allControls_->setChecked(allControls_->isChecked() && !starting);
    window_.showWorkspace(workspaceOf(step.scene));
    if (const ScenePicture* picture = scenePicture(step.scene)) {
        window_.shell().viewport.setView(picture->view);
    }
    try {
        window_.workspace().stage(step.scene);
    } catch (const Error& failure) {
        window_.messages().showError(failure.what());
    }
    awaited_.reset();
    applyFocus();
    if (!column_->isAncestorOf(window_.focusWidget()) && !allControls_->isChecked()) {
        window_.workspace().takeKeys();
    }
    rehearsalDue_ = rehearsing_;
    rehearseIfIdle();
}

void Teacher::rehearseIfIdle() {
    if (rehearsalDue_ && !window_.shell().activity.busy()) {
        rehearsalDue_ = false;
        std::vector<Scene> scenes;
        for (const int by : {1, -1, 2, 3}) {
            if (lesson_.has(lesson_.position() + by)) {
                scenes.push_back(lesson_.steps()[lesson_.position() + by].scene);
            }
        }
        rehearsal_.prepare(scenes);
    }
}

void Teacher::stop() {
    rehearsalDue_ = false;
    rehearsal_.stop();
    window_.shell().results.runs.clear();
    teaching_ = false;
    applyFocus();
}

void Teacher::applyFocus() {
    const bool bare = (teaching() || window_.presenting()) && !allControls_->isChecked();
    Focus focus{bare};
    if (teaching() && workspaceOf(lesson_.current().scene) == window_.workspaceIndex()) {
        for (const std::string& panel : lesson_.current().panels) {
            focus.panels << QStringList(bare ? 1 : 0, QString::fromStdString(panel));
        }
        focus.pointsAt = QString::fromStdString(lesson_.current().pointsAt);
        focus.text = QString::fromStdString(lesson_.current().caption);
    }
    window_.workspace().setFocusOn(focus);
    window_.placeLesson(!bare);
    column_->setVisible(teaching_);
    allControls_->setVisible(teaching() || window_.presenting());
    quoteNumbers();
    emit window_.stateChanged();
}

void Teacher::quoteNumbers() {
    if (teaching() && workspaceOf(lesson_.current().scene) == window_.workspaceIndex() && !awaited_) {
        column_->setNumbers(window_.workspace().numbers());
    }
}

std::optional<Scene> Teacher::shownScene() const {
    const Shell& shell = window_.shell();
    Scene scene = window_.workspace().scene();
    if (ScenePicture* picture = scenePicture(scene)) {
        const Source& source = shell.document.source();
        if (source.path.isEmpty() || source.pages.size() > 1) {
            shell.messages.showError(tr("A step needs one page of an image that is in a file."));
            return std::nullopt;
        }
        const bool sample = findSamples(shell.samples).contains(QFileInfo(source.path));
        *picture = {toPath(sample ? source.name : source.path),
                    sample,
                    source.page,
                    shell.document.input().added.sigma,
                    shell.document.input().mask,
                    shell.viewport.view(),
                    shell.document.input().added.blur};
    }
    return scene;
}

/// One who writes steps goes on with all controls.
void Teacher::keep(void (Lesson::*apply)(LessonStep), const LessonStep& step) {
    (lesson_.*apply)(step);
    allControls_->setChecked(allControls_->isChecked() || !teaching());
    teaching_ = true;
    applyFocus();
}

void Teacher::capture() {
    if (const std::optional<Scene> scene = shownScene()) {
        LessonStep step{.scene = *scene};
        for (const QWidget* part : window_.workspace().parts()) {
            step.panels.push_back(part->objectName().toStdString());
        }
        askForStep(step, window_.workspace(), [this](const LessonStep& worded) { keep(&Lesson::insert, worded); });
    }
}

void Teacher::recapture() {
    if (const std::optional<Scene> scene = shownScene()) {
        LessonStep step = lesson_.current();
        if (scene->index() != step.scene.index()) {
            step.panels.clear();
            step.pointsAt.clear();
        }
        step.scene = *scene;
        keep(&Lesson::replace, step);
    }
}

void Teacher::reword() {
    askForStep(lesson_.current(), window_.workspace(),
               [this](const LessonStep& worded) { keep(&Lesson::replace, worded); });
}

} // namespace patchlab::ui
