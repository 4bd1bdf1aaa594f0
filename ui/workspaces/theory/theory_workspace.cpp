#include "ui/workspaces/theory/theory_workspace.h"

#include "ui/workspaces/theory/ball_page.h"
#include "ui/workspaces/theory/path_page.h"
#include "ui/workspaces/theory/phase_page.h"
#include "ui/workspaces/theory/plane_page.h"
#include "ui/workspaces/theory/recovery_page.h"
#include "ui/workspaces/theory/supports_page.h"
#include "ui/workspaces/timeline_bar.h"

#include <QApplication>
#include <QClipboard>

namespace patchlab::ui {

TheoryWorkspace::TheoryWorkspace(const Shell& shell)
    : Workspace(shell), experiment_(shell.results), tabs_(new QButtonGroup(this)), tabRow_(new QHBoxLayout),
      pages_(new QStackedWidget), sidebars_(new QStackedWidget) {
    auto* area = new QWidget;
    auto* column = new QVBoxLayout(area);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(2);
    column->addLayout(tabRow_);
    column->addWidget(pages_, 1);
    sidebars_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);

    auto* settings = new TheorySettings;
    auto* recovery = new RecoveryPage(shell, experiment_, *settings);
    auto* phases = new PhasePage(shell, *settings, [this] { return experiment_.trials().empty(); });
    // In the order of the kinds of scene.
    tabRow_->addWidget(asTool(headingLabel(tr(" Learning "))));
    addPage(recovery, toggleButton("recoveryTab", tr("One run"), tr("Follows one recovery through its iterations.")));
    addPage(phases, toggleButton("phaseTab", tr("Phase diagram"), tr("Maps where recovery works and where it fails.")));
    addPage(new PlanePage,
            toggleButton("planeTab", tr("The plane"), tr("Shows every signal and atom, in two dimensions.")));
    tabRow_->addWidget(asTool(headingLabel(tr("      Pursuit "))));
    addPage(new BallPage, toggleButton("ballTab", tr("The ball"), tr("Shows why the ℓ₁ norm gives zeros.")));
    addPage(new PathPage(shell),
            toggleButton("pathTab", tr("The path"), tr("Codes one patch by thresholding, LASSO and OMP.")));
    addPage(new SupportsPage(shell),
            toggleButton("supportsTab", tr("Supports"), tr("Counts how often each coder finds the planted atoms.")));
    tabRow_->addStretch();
    tabs_->button(0)->setChecked(true);

    auto* timeline = new TimelineBar(experiment_, [recovery] { return recovery->needsRun(); });
    setContents(sidebars_, area, timeline);

    connect(tabs_, &QButtonGroup::idClicked, this, [this](int index) {
        turnTo(index);
        page().greet();
    });
    connect(pages_, &QStackedWidget::currentChanged, this, [this, recovery, timeline] {
        sidebars_->setCurrentWidget(page().controls());
        timeline->setVisible(&page() == recovery);
        emit resultsChanged();
    });
    connect(settings, &TheorySettings::runRequested, this, &TheoryWorkspace::run);
    connect(timeline, &TimelineBar::runRequested, this, &TheoryWorkspace::run);
    connect(phases, &PhasePage::cellChosen, this, &TheoryWorkspace::stage);
}

void TheoryWorkspace::addPage(TheoryPage* page, QToolButton* tab) {
    tabs_->addButton(tab, pages_->addWidget(page));
    tabRow_->addWidget(asTool(tab));
    if (sidebars_->indexOf(page->controls()) < 0) {
        sidebars_->addWidget(page->controls());
    }
    connect(page, &TheoryPage::resultsChanged, this, &Workspace::resultsChanged);
    connect(page, &TheoryPage::numbersChanged, this, &Workspace::numbersChanged);
}

void TheoryWorkspace::turnTo(int index) {
    if (index != pages_->currentIndex()) {
        setFocusOn({.bare = focus().bare});
    }
    tabs_->button(index)->setChecked(true);
    pages_->setCurrentIndex(index);
}

void TheoryWorkspace::stage(const Scene& staged) {
    turnTo(static_cast<int>(staged.index() - Scene(RecoveryScene()).index()));
    page().stage(staged);
}

/// With all its panels in view, a run's figure is its two plots.
std::vector<Figure> TheoryWorkspace::figures() const {
    std::vector<Figure> all = Workspace::figures();
    all.resize(pages_->currentIndex() == 0 && all.size() == 4 ? 2 : all.size());
    return all;
}

void TheoryWorkspace::copyCommand() {
    QApplication::clipboard()->setText(QString::fromStdString(page().command()));
    emit told(tr("Copied the commands that repeat these runs."));
}

} // namespace patchlab::ui
