#include "ui/workspaces/theory/theory_settings.h"

namespace patchlab::ui {
namespace {

constexpr std::array coefficientDecays{1.0, 0.9, 0.5};

struct RecoveryPreset {
    QString title;
    QString point;
    RecoveryOptions options;
};

std::vector<RecoveryPreset> recoveryPresets() {
    return {{TheorySettings::tr("Contraction from near"),
             TheorySettings::tr("Each iteration shrinks the distance, down to a floor that N sets."),
             {.start = startAtDistance(0.3), .iterations = 8}},
            {TheorySettings::tr("Contraction from far"),
             TheorySettings::tr("Even from far away the distance falls, slowly at first."),
             {.start = startAtDistance(1.2), .iterations = 14}},
            {TheorySettings::tr("Stuck, and rescued"),
             TheorySettings::tr("Plain ITKrM learns some atoms twice and misses others. Replacement frees them."),
             {.iterations = 70, .replace = true}},
            {TheorySettings::tr("A wrong S"),
             TheorySettings::tr("With too small an S, learning is slow. Adaptive ITKrM finds the right one."),
             {.truth = Truth::Random, .noise = 0.03, .startSparsity = 1, .iterations = 80, .adaptive = true}},
            {TheorySettings::tr("Where it fails"),
             TheorySettings::tr(
                 "Small enough for a phase diagram. Too large an S, or too few signals, and nothing is found."),
             {.dimension = 32, .atoms = 48, .signalCount = 2000, .iterations = 40}}};
}

} // namespace

TheorySettings::TheorySettings()
    : preset_(choiceBox("lesson", {}, tr("Settings that each make one point."))), point_(noteLabel("point")),
      dimension_(countBox("dimension", 2, 512, tr("The length of each signal and atom."))),
      atoms_(countBox("atoms", 2, 1024, tr("How many atoms the planted dictionary has."))),
      sparsity_(countBox("sparsity", 1, 64, tr("How many planted atoms make up each signal."))),
      signalCount_(countBox("signalCount", 1, 1'000'000, tr("How many fresh signals each iteration sees."))),
      noise_(
          named(new NumberBox, "noise", tr("The deviation of the noise in each entry. Signals have length about 1."))),
      distance_(named(
          new QDoubleSpinBox, "distance",
          tr("How far each starting atom is from its true one, as ‖φ − ψ‖², from 0 to 2. Below 0 is a random start."))),
      startSparsity_(countBox("startSparsity", 0, 64, tr("The S that the learner assumes."))),
      iterations_(countBox("iterations", 1, 1000, tr("How often the atoms are chosen and then updated."))),
      plain_(checkBox("plain", tr("Plain"), tr("ITKrM as in the paper."))),
      replace_(
          checkBox("replace", tr("With replacement"),
                   tr("Merges atoms that were learned twice, and fills the gap with what the residuals suggest."))),
      adaptive_(checkBox("adaptive", tr("Adaptive"), tr("Also adds and removes atoms, and adjusts S."))),
      truth_(choiceBox("truth", {tr("Dirac, DCT"), tr("Random")},
                       tr("The planted atoms: spikes and then cosines, or random directions."))),
      startAtoms_(countBox("startAtoms", 0, 1024, tr("The number of atoms that the learner starts with."))),
      seed_(
          countBox("seed", 0, 999'999, tr("Chooses the signals and the start. The same seed repeats a run exactly."))),
      seeds_(countBox(
          "seeds", 1, 20,
          tr("Runs with further seeds. The curves show their mean, in a band from the lowest to the highest."))),
      decay_(choiceBox("decay", {tr("Equal"), tr("Mild"), tr("Steep")},
                       tr("How a signal's coefficients fall from one to the next: not at all, by 0.9 to 1, or by 0.5 "
                          "to 0.6. Thresholding finds small ones badly."))) {
    for (const RecoveryPreset& preset : recoveryPresets()) {
        preset_->addItem(preset.title);
    }
    preset_->setAccessibleName(tr("Preset"));
    preset_->setPlaceholderText(tr("Presets"));
    form().addRow(preset_);
    form().addRow(point_);
    addHeading(tr("Truth"));
    form().addRow(tr("Dimension d"), dimension_);
    form().addRow(tr("Atoms K"), atoms_);
    form().addRow(tr("Sparsity S"), sparsity_);
    form().addRow(tr("Signals N"), signalCount_);
    form().addRow(tr("Noise ρ"), noise_);
    form().addRow(tr("Coefficients"), decay_);
    addHeading(tr("Learner"));
    form().addRow(tr("Start distance"), distance_);
    form().addRow(tr("Assumed S"), startSparsity_);
    form().addRow(tr("Iterations"), iterations_);
    form().addRow(tr("Seeds"), seeds_);
    for (QCheckBox* variant : {plain_, replace_, adaptive_}) {
        form().addRow(variant);
    }
    QFormLayout& advanced = addAdvanced();
    advanced.addRow(tr("Truth"), truth_);
    advanced.addRow(tr("Assumed K"), startAtoms_);
    advanced.addRow(tr("Seed"), seed_);
    QPushButton* run = primaryButton("run", tr("Run"), tr("Plants a dictionary and tries to recover it (Ctrl+R)."));
    addFooter(run);

    distance_->setRange(-0.1, 2);
    distance_->setSingleStep(0.1);
    distance_->setSpecialValueText(tr("random"));
    startSparsity_->setSpecialValueText(tr("true S"));
    startAtoms_->setSpecialValueText(tr("true K"));
    signalCount_->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
    applyPreset();
    connect(preset_, &QComboBox::currentIndexChanged, this, &TheorySettings::applyPreset);
    connect(run, &QPushButton::clicked, this, &TheorySettings::runRequested);
    onAnyChange([this] { emit changed(); });
}

void TheorySettings::choosePhases() {
    preset_->setCurrentIndex(preset_->count() - 1);
}

void TheorySettings::adopt(const std::vector<RecoveryOptions>& variants, int seeds) {
    preset_->setCurrentIndex(-1);
    showOptions(variants.front());
    seed_->setValue(static_cast<int>(variants.front().seed));
    seeds_->setValue(seeds);
    plain_->setChecked(!variants.front().replace && !variants.front().adaptive);
    replace_->setChecked(std::ranges::any_of(variants, &RecoveryOptions::replace));
    adaptive_->setChecked(std::ranges::any_of(variants, &RecoveryOptions::adaptive));
}

void TheorySettings::applyPreset() {
    point_->setVisible(preset_->currentIndex() >= 0);
    if (preset_->currentIndex() >= 0) {
        const auto [title, point, options] = recoveryPresets().at(preset_->currentIndex());
        point_->setText(point);
        showOptions(options);
    }
}

void TheorySettings::showOptions(const RecoveryOptions& options) {
    dimension_->setValue(options.dimension);
    atoms_->setValue(options.atoms);
    sparsity_->setValue(options.sparsity);
    signalCount_->setValue(static_cast<int>(options.signalCount));
    noise_->setValue(options.noise);
    distance_->setValue(options.start ? distanceOf(*options.start) : distance_->minimum());
    startSparsity_->setValue(options.startSparsity == options.sparsity ? 0 : options.startSparsity.value_or(0));
    startAtoms_->setValue(options.startAtoms == options.atoms ? 0 : options.startAtoms.value_or(0));
    iterations_->setValue(options.iterations);
    truth_->setCurrentIndex(static_cast<int>(options.truth));
    decay_->setCurrentIndex(
        static_cast<int>(std::ranges::find(coefficientDecays, options.decay) - coefficientDecays.begin()));
    plain_->setChecked(true);
    replace_->setChecked(options.replace);
    adaptive_->setChecked(options.adaptive);
}

std::vector<RecoveryOptions> TheorySettings::variants() const {
    const auto assumed = [](const QSpinBox* learner, const QSpinBox* truth) {
        return (learner->value() > 0 ? learner : truth)->value();
    };
    RecoveryOptions options{.dimension = dimension_->value(),
                            .atoms = atoms_->value(),
                            .sparsity = sparsity_->value(),
                            .signalCount = signalCount_->value(),
                            .truth = static_cast<Truth>(truth_->currentIndex()),
                            .noise = noise_->value(),
                            .start = distance_->value() < 0 ? std::nullopt
                                                            : std::optional(startAtDistance(distance_->value())),
                            .startAtoms = assumed(startAtoms_, atoms_),
                            .startSparsity = assumed(startSparsity_, sparsity_),
                            .iterations = iterations_->value(),
                            .seed = static_cast<std::uint64_t>(seed_->value()),
                            .decay = coefficientDecays.at(decay_->currentIndex())};
    std::vector<RecoveryOptions> chosen;
    for (const QCheckBox* variant : {plain_, replace_, adaptive_}) {
        options.replace = variant == replace_;
        options.adaptive = variant == adaptive_;
        if (variant->isChecked()) {
            chosen.push_back(options);
        }
    }
    return chosen;
}

std::vector<RecoveryOptions> TheorySettings::variantsToRun(MessageBar& messages) const {
    std::vector<RecoveryOptions> chosen = variants();
    chosen.empty() ? messages.showError(tr("Choose at least one of Plain, With replacement and Adaptive."))
                   : messages.hide();
    return chosen;
}

} // namespace patchlab::ui
