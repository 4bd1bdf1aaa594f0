#include "ui/workspaces/theory/plane_page.h"

namespace patchlab::ui {
namespace {

struct PlanePreset {
    QString title;
    QString point;
    PlaneScene scene;
};

std::vector<PlanePreset> planePresets() {
    return {{PlanePage::tr("A good start"), PlanePage::tr("Each atom is nearest to one line, and finds it."),
             planeStart(PlaneStart::Good)},
            {PlanePage::tr("A stuck start"),
             PlanePage::tr("Two atoms share the common line, and the rare one is never found."),
             planeStart(PlaneStart::Stuck)},
            {PlanePage::tr("Freed by replacement"),
             PlanePage::tr("The two are merged, and the free one goes where the residuals point."),
             planeStart(PlaneStart::Freed)}};
}

} // namespace

PlanePage::PlanePage()
    : view_(named(new PlaneView, "planeView", {})), controls_(new Sidebar),
      preset_(choiceBox("planePreset", {}, tr("Signals and starting atoms that each make one point."))),
      point_(noteLabel("planePoint")),
      replace_(checkBox("planeReplace", tr("With replacement"),
                        tr("Merges two atoms that are less than 45° apart, and places the free one anew."))),
      state_(named(plainLabel(), "planeState", {})),
      play_(pushButton("planePlay", tr("Play"), tr("Steps until the atoms rest (Ctrl+R)."))) {
    auto* panel = new Panel(tr("ITKrM in the plane"));
    setContents(panel);
    panel->offerAs("plane", tr("The plane"));
    panel->addControl(state_);
    panel->addContents(view_);
    for (const PlanePreset& preset : planePresets()) {
        preset_->addItem(preset.title);
    }
    preset_->setAccessibleName(tr("Preset"));
    preset_->setPlaceholderText(tr("Your own start"));
    QPushButton* forward = pushButton(
        "planeStep", tr("Step"), tr("Sums the residuals. The next step moves the atoms, and sums again (Ctrl+Right)."));
    forward->setShortcut(tr("Ctrl+Right"));
    play_->setCheckable(true);
    for (QWidget* row : std::initializer_list<QWidget*>{preset_, point_}) {
        controls_->form().addRow(row);
    }
    controls_->addHeading(tr("Key"));
    controls_->form().addRow(noteLabel(
        "planeKey", tr("A dot is a signal, in the colour of the atom that it chose. Its thin line is its residual.\n\n"
                       "Step adds the residuals up at the arrow's tip, each with the sign of its side. The atom goes "
                       "to the dashed line.\n\n"
                       "Drag an arrow, or choose one with Up and Down and turn it with Left and Right.")));
    auto* buttons = new QWidget;
    auto* line = new QHBoxLayout(buttons);
    line->setContentsMargins(3, 3, 3, 3);
    line->addStretch();
    line->addWidget(asPart(forward, tr("Step")));
    line->addWidget(asPart(play_, tr("Play")));
    line->addWidget(asPart(replace_, tr("With replacement")));
    line->addStretch();
    panel->addContents(buttons, 0);
    summing_.setStartValue(1e-3);
    summing_.setEndValue(1.0);

    connect(&summing_, &QVariantAnimation::valueChanged, view_,
            [this](const QVariant& share) { view_->setSummed(share.toDouble()); });
    connect(
        &summing_, &QVariantAnimation::finished, this,
        [this] {
            constexpr double restingDegrees = 0.05;
            const PlaneStep& coming = view_->step();
            const bool moving =
                !coming.next.changes.empty() || std::ranges::any_of(coming.updates, [](const AtomUpdate& terms) {
                    return terms.degrees > restingDegrees;
                });
            play_->isChecked() && moving ? step() : play_->setChecked(false);
        },
        Qt::QueuedConnection);
    connect(forward, &QPushButton::clicked, this, [this] {
        play_->setChecked(false);
        step();
    });
    connect(play_, &QPushButton::clicked, this, [this](bool playing) { playing ? step() : void(); });
    connect(preset_, &QComboBox::activated, this, [this](int index) { stage(planePresets().at(index).scene); });
    connect(replace_, &QCheckBox::clicked, this, [this](bool replace) {
        scene_.replace = replace;
        showScene();
    });
    connect(view_, &PlaneView::turned, this, [this](int atom, double degrees) {
        std::vector<double> angles(scene_.atoms.atomCount());
        for (int k = 0; k < scene_.atoms.atomCount(); ++k) {
            angles[k] = k == atom ? degrees : degreesOf(scene_.atoms.atom(k));
        }
        stage(PlaneScene{scene_.lines, atomsAt(angles), scene_.replace});
    });
    stage(planePresets().front().scene);
}

void PlanePage::stage(const Scene& staged) {
    const auto& scene = std::get<PlaneScene>(staged);
    const std::vector<PlanePreset> presets = planePresets();
    const auto preset = std::ranges::find(presets, scene, &PlanePreset::scene);
    preset_->setCurrentIndex(preset != presets.end() ? static_cast<int>(preset - presets.begin()) : -1);
    point_->setText(preset != presets.end() ? preset->point : tr("Choose a preset to start again."));
    replace_->setChecked(scene.replace);
    scene_ = scene;
    iteration_ = 0;
    play_->setChecked(false);
    showScene();
}

void PlanePage::run() {
    play_->setChecked(true);
    step();
}

void PlanePage::step() {
    constexpr int slowMilliseconds = 1500;
    constexpr int playingMilliseconds = 350;
    if (view_->summed() > 0) {
        const Iterate next = view_->step().next;
        scene_.atoms = next.dictionary;
        ++iteration_;
        showScene(next.changes.empty() ? QString() : tr(", an atom was replaced"));
    }
    summing_.setDuration(play_->isChecked() ? playingMilliseconds : slowMilliseconds);
    summing_.start();
    view_->setSummed(summing_.startValue().toDouble());
}

void PlanePage::showScene(const QString& event) {
    summing_.stop();
    view_->setStep(stepInPlane(scene_));
    state_->setText(tr("  iteration %1, error %2%3").arg(iteration_).arg(view_->step().error, 0, 'f', 3).arg(event));
    emit numbersChanged();
}

Numbers PlanePage::numbers() const {
    return {{"iteration", QString::number(iteration_)}, {"error", QString::number(view_->step().error, 'f', 3)}};
}

} // namespace patchlab::ui
