#include "ui/lesson_bar.h"

#include "ui/main_window.h"
#include "ui/samples_menu.h"
#include "ui/workspaces/explore/explore_workspace.h"
#include "ui/workspaces/theory/theory_workspace.h"

#include <QFile>
#include <QRegularExpression>

namespace patchlab::ui {
namespace {

RunSettings paperRun(const LearningOptions& learning) {
    return {.recipe = {Preset::Paper, learning}};
}

/// By the titles of the lesson's steps. The step without a scene is in Theory.
std::map<QString, Scene> lessonScenes() {
    using enum DecayPanel::Quantity;
    const QPoint edgeOfCoat(69, 150);
    const QPoint legOfTripod(291, 237);
    const RunSettings learned = paperRun({.iterations = 40});
    const RunSettings denoising{.addedSigma = 25, .recipe = {Preset::Denoising, presetOptions(Preset::Denoising)}};
    RunSettings unlearned = denoising;
    unlearned.recipe.learning.start = Start::Random;
    unlearned.recipe.learning.iterations = 0;
    std::vector<RunSettings> race;
    for (const Learner learner : {Learner::Itkrm, Learner::Ksvd, Learner::Mod, Learner::Pca}) {
        race.push_back(paperRun({.iterations = 40, .patches = 50'000, .learner = learner}));
    }
    return {{"Patches", {{paperRun({.iterations = 0, .start = Start::Dct})}, Coefficients, edgeOfCoat, 3}},
            {"Learning", {.runs = {learned}, .plot = ErrorByIteration, .held = true}},
            {"Thresholding and OMP", {{learned}, Residuals, legOfTripod, 3}},
            {"Decay", {{learned, paperRun({.iterations = 0})}, Residuals}},
            {"Denoising", {{denoising, unlearned}, Residuals}},
            {"Missing pixels",
             {.runs = {paperRun({.iterations = 40, .patches = 20'000})},
              .plot = ErrorByIteration,
              .pixel = legOfTripod,
              .erasedShare = 0.5}},
            {"The race", {race, ErrorBySeconds}}};
}

} // namespace

LessonBar::LessonBar(MainWindow& window)
    : window_(window), title_(named(headingLabel({}), "lessonTitle", {})), text_(noteLabel("lessonText")),
      back_(pushButton("lessonBack", tr("Back"), {})), next_(pushButton("lessonNext", tr("Next"), {})) {
    QFile page(":/lesson.md");
    if (page.open(QIODevice::ReadOnly)) {
        sections_ = QString::fromUtf8(page.readAll()).remove(QRegularExpression(R"(\n!\[.*)")).split("\n## ").mid(1);
    }
    text_->setTextFormat(Qt::MarkdownText);
    text_->setForegroundRole(QPalette::WindowText);
    QPushButton* setUp =
        primaryButton("lessonSetUp", tr("Set it up"), tr("Opens the picture and starts this step's runs."));
    QPushButton* close = pushButton("lessonClose", tr("Close"), {});
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(12, 4, 8, 4);
    grid->setVerticalSpacing(2);
    grid->setColumnStretch(0, 1);
    for (int column = 0; QWidget * part : std::initializer_list<QWidget*>{title_, back_, setUp, next_, close}) {
        grid->addWidget(part, 0, column++);
    }
    grid->addWidget(text_, 1, 0, 1, -1);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    connect(back_, &QPushButton::clicked, this, [this] { turnTo(step_ - 1); });
    connect(next_, &QPushButton::clicked, this, [this] { turnTo(step_ + 1); });
    connect(setUp, &QPushButton::clicked, this, &LessonBar::setUp);
    connect(close, &QPushButton::clicked, this, &QWidget::hide);
    turnTo(0);
    hide();
}

void LessonBar::turnTo(int step) {
    step_ = step;
    const QString& section = sections_.at(step);
    title_->setText(tr("%1 of %2: %3").arg(step + 1).arg(sections_.size()).arg(section.section('\n', 0, 0)));
    text_->setText(section.section('\n', 1).trimmed());
    back_->setEnabled(step > 0);
    next_->setEnabled(step + 1 < sections_.size());
}

void LessonBar::setUp() {
    const std::map<QString, Scene> scenes = lessonScenes();
    const auto found = scenes.find(sections_.at(step_).section('\n', 0, 0));
    if (found == scenes.end()) {
        window_.showWorkspace(window_.theory());
        window_.theory().showContraction();
        return;
    }
    window_.shell().document.whenAllowed(Document::Loss::File, [this, scene = found->second] {
        window_.showWorkspace(window_.explore());
        window_.samples().openFirst(scene.runs.front().addedSigma, scene.erasedShare);
        window_.explore().stage(scene);
    });
}

} // namespace patchlab::ui
