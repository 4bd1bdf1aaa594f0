#include "ui/lesson_bar.h"

#include "ui/main_window.h"
#include "ui/model/paths.h"
#include "ui/workspaces/explore/explore_workspace.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace patchlab::ui {

LessonBar::LessonBar(MainWindow& window)
    : window_(window), lesson_(window.shell().lesson), title_(named(headingLabel({}), "lessonTitle", {})),
      text_(noteLabel("lessonText")), back_(pushButton("lessonBack", tr("Back"), tr("The step before (Alt+Left)."))),
      next_(pushButton("lessonNext", tr("Next"), tr("The next step (Alt+Right)."))) {
    title_->setMinimumWidth(1);
    text_->setForegroundRole(QPalette::WindowText);
    QPushButton* go =
        primaryButton("lessonSetUp", tr("Set it up"), tr("Opens the picture and starts this step's runs (Alt+Down)."));
    QPushButton* close = pushButton("lessonClose", tr("Close"), {});
    back_->setShortcut(tr("Alt+Left"));
    next_->setShortcut(tr("Alt+Right"));
    go->setShortcut(tr("Alt+Down"));
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(12, 4, 8, 4);
    grid->setVerticalSpacing(2);
    grid->setColumnStretch(0, 1);
    for (int column = 0; QWidget * part : std::initializer_list<QWidget*>{title_, back_, go, next_, close}) {
        grid->addWidget(part, 0, column++);
    }
    grid->addWidget(text_, 1, 0, 1, -1);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    connect(back_, &QPushButton::clicked, this, [this] { lesson_.turnTo(lesson_.position() - 1); });
    connect(next_, &QPushButton::clicked, this, [this] { lesson_.turnTo(lesson_.position() + 1); });
    connect(go, &QPushButton::clicked, this, &LessonBar::setUp);
    connect(close, &QPushButton::clicked, this, &QWidget::hide);
    connect(&lesson_, &Lesson::changed, this, &LessonBar::refresh);
    hide();
}

void LessonBar::refresh() {
    setVisible(!lesson_.steps().empty());
    if (!lesson_.steps().empty()) {
        const LessonStep& step = lesson_.current();
        title_->setText(tr("%1 of %2: ").arg(lesson_.position() + 1).arg(lesson_.steps().size()) +
                        QString::fromStdString(step.title));
        text_->setText(QString::fromStdString(step.caption));
        back_->setEnabled(lesson_.has(lesson_.position() - 1));
        next_->setEnabled(lesson_.has(lesson_.position() + 1));
    }
}

void LessonBar::showBuiltIn() {
    window_.explore().files().askBeforeLosingSteps([this] { lesson_.loadBuiltIn(); });
}

void LessonBar::setUp() {
    LessonStep step = lesson_.current();
    ScenePicture* picture = scenePicture(step.scene);
    const auto stage = [this, step, view = picture != nullptr ? picture->view : window_.shell().viewport.view()] {
        constexpr std::array<int, std::variant_size_v<Scene>> workspaces{0, 1, 2, 2, 2};
        window_.messages().hide();
        window_.showWorkspace(workspaces.at(step.scene.index()));
        window_.shell().viewport.setView(view);
        try {
            window_.workspace().stage(step.scene);
        } catch (const Error& failure) {
            window_.messages().showError(failure.what());
        }
        window_.workspace().enlargePanel(QString::fromStdString(step.enlarged));
    };
    if (picture == nullptr) {
        stage();
        return;
    }
    const QFileInfoList samples = picture->sample ? findSamples(window_.shell().samples) : QFileInfoList();
    if (const auto found = std::ranges::find(samples, toQString(picture->path), &QFileInfo::fileName);
        found != samples.end()) {
        picture->path = toPath(found->filePath());
    }
    window_.shell().document.open(*picture, stage);
}

std::optional<LessonStep> LessonBar::shownStep() const {
    const Shell& shell = window_.shell();
    LessonStep step{.scene = window_.workspace().scene(),
                    .enlarged = window_.workspace().enlargedPanel().toStdString()};
    if (ScenePicture* picture = scenePicture(step.scene)) {
        const Source& source = shell.document.source();
        if (source.path.isEmpty() || source.pages.size() > 1) {
            shell.messages.showError(tr("A step needs one page of an image that is in a file."));
            return std::nullopt;
        }
        const bool sample = findSamples(shell.samples).contains(QFileInfo(source.path));
        *picture = {toPath(sample ? source.name : source.path),
                    sample,
                    source.page,
                    shell.document.input().addedSigma,
                    shell.document.input().mask,
                    shell.viewport.view()};
    }
    return step;
}

void LessonBar::capture() {
    if (const std::optional<LessonStep> step = shownStep()) {
        askForWords(*step, &Lesson::insert);
    }
}

void LessonBar::recapture() {
    if (std::optional<LessonStep> step = shownStep()) {
        step->title = lesson_.current().title;
        step->caption = lesson_.current().caption;
        lesson_.replace(*step);
    }
}

void LessonBar::reword() {
    askForWords(lesson_.current(), &Lesson::replace);
}

void LessonBar::askForWords(const LessonStep& step, void (Lesson::*apply)(LessonStep)) {
    auto* dialog = named(new QDialog(&window_), "stepDialog", {});
    auto* title = named(new QLineEdit(QString::fromStdString(step.title)), "stepTitle", {});
    auto* caption = named(new QPlainTextEdit, "stepCaption", {});
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    caption->setPlainText(QString::fromStdString(step.caption));
    caption->setTabChangesFocus(true);
    auto* form = new QFormLayout(dialog);
    form->addRow(tr("&Title"), title);
    form->addRow(tr("&Caption"), caption);
    form->addRow(buttons);
    dialog->setWindowTitle(tr("Step"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->resize(560, 240);
    connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    connect(dialog, &QDialog::accepted, this, [this, title, caption, apply, worded = step]() mutable {
        worded.title = title->text().toStdString();
        worded.caption = caption->toPlainText().toStdString();
        (lesson_.*apply)(worded);
    });
    dialog->open();
}

} // namespace patchlab::ui
