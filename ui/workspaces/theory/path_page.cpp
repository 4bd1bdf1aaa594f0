#include "ui/workspaces/theory/path_page.h"

#include "ui/views/panel.h"
#include "ui/workspaces/captions.h"
#include "ui/workspaces/theory/path_plots.h"

namespace patchlab::ui {

PathPage::PathPage(const Shell& shell)
    : shell_(shell), controls_(new Sidebar),
      atoms_(choiceBox("pathAtoms", {tr("64 cosines"), tr("Cosines and wavelets"), tr("256 cosines")},
                       tr("The dictionary of LASSO and OMP. With the 64 cosines, LASSO is soft thresholding."))),
      penalty_(sliderOf("pathPenalty", 0, 100, tr("The threshold, and the weight of the ℓ₁ norm in LASSO."))),
      penaltyText_(plainLabel()) {
    auto* below = new QWidget;
    auto* row = new QHBoxLayout(below);
    row->setContentsMargins(8, 6, 8, 6);
    row->addWidget(penaltyText_);
    row->addWidget(asPart(penalty_, "λ"), 1);
    penalty_->setProperty(unitProperty, 0.01);
    penalty_->setPageStep(5);
    setContents(splitterOf("theoryPathSplit", Qt::Horizontal,
                           {{panelFor(thresholding_, "thresholding", tr("Thresholding")), 30},
                            {panelFor(lasso_, "lasso", tr("LASSO")), 35},
                            {panelFor(pursuit_, "pursuit", tr("OMP, with as many atoms")), 35}}),
                below);
    QPushButton* another = primaryButton("pathPatch", tr("Another patch"),
                                         tr("Takes a patch with some contrast from the open picture (Ctrl+R)."));
    atoms_->setAccessibleName(tr("Dictionary"));
    controls_->addHeading(tr("Dictionary"));
    controls_->form().addRow(atoms_);
    controls_->addHeading(tr("Key"));
    controls_->form().addRow(
        noteLabel("pathKey", tr("The patch y has its mean removed, and length 1.\n\n"
                                "Thresholding keeps the cosines whose inner product with it is larger than λ.\n\n"
                                "LASSO finds the coefficients x with the least ½‖y − Ψx‖² + λ‖x‖₁.\n\n"
                                "OMP adds the atom most like what is left, and fits all anew.\n\n"
                                "Below each plot are the sum and its first atoms, in the colours of their curves.")));
    controls_->addFooter(another);

    connect(another, &QPushButton::clicked, this, &PathPage::run);
    connect(atoms_, &QComboBox::activated, this, [this](int index) {
        stage(PathScene{scene_.patch, static_cast<PathScene::Atoms>(index), scene_.penalty});
    });
    connect(penalty_, &QSlider::valueChanged, this, [this](int hundredths) {
        scene_.penalty = hundredths / 100.0;
        showPenalty();
    });
}

Panel* PathPage::panelFor(Column& column, const QString& name, const QString& title) {
    auto* panel = new Panel(title);
    panel->offerAs(name, title);
    column = {named(new PlotView({}), name + "Plot", {}), named(new TilesView({}), name + "Tiles", {})};
    panel->addContents(column.plot, 3);
    panel->addContents(column.tiles, 1);
    return panel;
}

/// Not before, since the path has many curves, and the window is to open at once.
void PathPage::greet() {
    if (!path_) {
        stage(scene_);
    }
}

void PathPage::run() try {
    const auto& picture = shell_.document.source().picture;
    if (!picture) {
        throw Error("open a picture to take a patch from");
    }
    stage(PathScene{drawBusyPatch(picture->image(), ++draws_), scene_.atoms, scene_.penalty});
    shell_.messages.hide();
} catch (const Error& failure) {
    shell_.messages.showError(failure.what());
}

void PathPage::stage(const Scene& staged) {
    path_ = PatchPath(std::get<PathScene>(staged));
    scene_ = std::get<PathScene>(staged);
    const QSignalBlocker quiet(penalty_);
    penalty_->setValue(qRound(100 * scene_.penalty));
    atoms_->setCurrentIndex(static_cast<int>(scene_.atoms));
    lasso_.plot->setPlot(lassoPlot(*path_));
    showPenalty();
    emit resultsChanged();
}

void PathPage::showPenalty() {
    if (!path_) {
        return;
    }
    const double penalty = scene_.penalty;
    const PatchFit hard = path_->thresholded(penalty, PatchPath::Shrinkage::Hard);
    const PatchFit soft = path_->thresholded(penalty, PatchPath::Shrinkage::Soft);
    const PatchFit lasso = path_->lassoAt(penalty);
    const auto steps = static_cast<int>(lasso.atoms.size());
    const PatchFit pursuit = path_->pursuitAfter(steps);
    numbers_ = {
        {"lambda", QString::number(penalty, 'f', 2)}, {"kept", atomCountText(static_cast<int>(hard.atoms.size()))},
        {"left by hard", percentText(hard.error)},    {"left by soft", percentText(soft.error)},
        {"LASSO atoms", atomCountText(steps)},        {"left by LASSO", percentText(lasso.error)},
        {"left by OMP", percentText(pursuit.error)}};
    penaltyText_->setText("λ = " + numbers_["lambda"]);
    thresholding_.plot->setPlot(thresholdPlot(*path_, penalty));
    thresholding_.tiles->setTiles(
        fitTiles(*path_, {{tr("hard, ") + numbers_["kept"], hard}, {tr("soft, ") + numbers_["kept"], soft}}));
    lasso_.plot->setMarker(penalty);
    lasso_.tiles->setTiles(codeTiles(*path_, lasso));
    pursuit_.plot->setPlot(pursuitPlot(*path_, steps));
    pursuit_.plot->setMarker(steps);
    pursuit_.tiles->setTiles(codeTiles(*path_, pursuit));
    emit numbersChanged();
}

const Plot* PathPage::plot() const {
    return &(lasso_.plot->isVisible() ? lasso_ : pursuit_.plot->isVisible() ? pursuit_ : thresholding_).plot->plot();
}

} // namespace patchlab::ui
