#include "ui/workspaces/explore/explore_settings.h"

#include "core/learning/advice.h"
#include "ui/workspaces/image_section.h"
#include "ui/workspaces/method_box.h"

#include <utility>

namespace patchlab::ui {
namespace {

enum PresetChoice { ForDenoising, PaperThree, PaperFive, PaperBoth };

struct LearnerChoice {
    QString title;
    Learner learner = Learner::Itkrm;
    bool replace = false;
    bool adaptive = false;
    int refine = 0;
    bool positive = false;
};

std::vector<LearnerChoice> learnerChoices() {
    std::vector<LearnerChoice> choices;
    for (const auto& [name, learner] : learnerNames()) {
        choices.push_back({QString::fromUtf8(titleOf(learner)), learner});
    }
    choices.push_back({QObject::tr("Replacing"), Learner::Itkrm, true});
    choices.push_back({QObject::tr("Adaptive"), Learner::Itkrm, false, true});
    choices.push_back({.title = QObject::tr("Refined"), .refine = signalOptions(1).refine});
    choices.push_back({.title = QObject::tr("Positive"), .learner = Learner::Online, .positive = true});
    return choices;
}

} // namespace

ExploreSettings::ExploreSettings(Document& document, QWidget* maskControls)
    : document_(document),
      sigma_(named(new NumberBox, "addedSigma",
                   tr("Adds white Gaussian noise with this standard deviation, in the image's own units: 25 is a tenth "
                      "of an 8-bit image's range. Learning then sees only the noisy image."))),
      blur_(named(new NumberBox, "addedBlur",
                  tr("Blurs the image by a Gaussian with this deviation in pixels, before the noise is added. The run "
                     "then undoes that, with its atoms as all that it knows of pictures. Try 1.5, with σ = 2."))),
      preset_(choiceBox("preset", {tr("Denoising"), tr("Paper, S = 3"), tr("Paper, S = 5"), tr("Paper, S = 3 and 5")},
                        tr("Denoising learns many atoms from the patches that stand out from the noise. The paper's "
                           "presets learn a basis from all patches, starting at random."))),
      atoms_(countBox("atoms", 2, 1024,
                      tr("How many building blocks the dictionary has (K), counting the constant one."))),
      sparsity_(countBox("sparsity", 1, 255, tr("How many atoms each patch may use while learning."))),
      iterations_(countBox("iterations", 0, 10'000, tr("How often the atoms are chosen and then updated."))),
      patchSize_(
          countBox("patchSize", minPatchSize, maxPatchSize, tr("The side of a patch and of an atom, in pixels."))),
      patches_(countBox("patches", 100, 10'000'000,
                        tr("The most patches that one iteration looks at. If the image has more, each iteration "
                           "draws a fresh sample."))),
      start_(choiceBox(
          "start", {tr("Random"), tr("DCT"), tr("Wavelets")},
          tr("The atoms before learning: noise, cosine waves, or Haar's steps. With no iterations they stay so."))),
      learner_(
          choiceBox("learner", {},
                    tr("How the atoms are updated. Replacing is ITKrM that merges atoms that are nearly alike "
                       "(blue) and puts new ones in the gaps (green). "
                       "Adaptive also removes rare atoms (crossed out) and finds K and S itself. Refined is ITKrM and "
                       "then MOD, and suits most signals. Online lowers an ℓ₁ cost, and Positive does so without "
                       "negative numbers. TopK is a sparse autoencoder. Convolutional atoms match at every shift."))),
      prefilter_(checkBox("prefilter", tr("Learn on a first result"),
                          tr("Learns from a quickly denoised copy, so that the atoms hold no noise. Without this they "
                             "look like static, and denoise about as well."))),
      whiten_(checkBox("whiten", tr("Whiten"),
                       tr("For the paper's presets: evens out the picture's frequencies before learning and measuring, "
                          "as Olshausen and Field did. The atoms become short strokes."))),
      colour_(checkBox("colour", tr("Colour atoms"),
                       tr("Learns from patches of red, green and blue, and not of the luma."))),
      spaceTime_(
          checkBox("spaceTime", tr("Space-time atoms"),
                   tr("Learns from patches that span the five frames around this one. Each atom plays as a loop."))),
      seed_(countBox("seed", 0, 999'999,
                     tr("Chooses the random start and samples. The same seed repeats a run exactly."))),
      depth_(countBox("depth", 1, maxPatchSize * maxPatchSize,
                      tr("How many atoms OMP uses per patch for the decay plot. The paper uses all 64, where nearly "
                         "dependent atoms make the coefficients huge."))),
      method_(methodBox(RunSettings().method)),
      window_(countBox(
          "window", 2, maxSignalDimension,
          tr("The length of a signal and of an atom. If a row is longer, each of its stretches is a signal."))) {
    addImageSection(*this, document, [&document] { return document.jobs().busy(); });
    const auto markForImagesFrom = [this](int first) {
        for (int row = first; row < form().rowCount(); ++row) {
            imageRows_.push_back(row);
        }
    };
    const int noiseRow = form().rowCount();
    addHeading(tr("Noise"));
    QToolButton* tenth =
        toolButton("addNoise", tr("Add"), tr("Adds noise of a tenth of the image's range, or takes it away."));
    tenth->setAutoRaise(false);
    auto* noise = new QHBoxLayout;
    noise->addWidget(sigma_, 1);
    noise->addWidget(tenth);
    form().addRow(tr("σ"), noise);
    connect(tenth, &QToolButton::clicked, this, [this] {
        const DisplayRange range = document_.hasImage() ? document_.displayRanges().front() : DisplayRange();
        const double usual = QString::number((range.white - range.black) * 25 / 255, 'g', 2).toDouble();
        sigma_->setValue(sigma_->value() > 0 ? 0 : usual);
    });
    connect(this, &ExploreSettings::changed, tenth,
            [this, tenth] { tenth->setText(sigma_->value() > 0 ? tr("None") : tr("Add")); });
    markForImagesFrom(noiseRow);
    addHeading(tr("Dictionary"));
    form().addRow(preset_);
    markForImagesFrom(form().rowCount() - 1);
    form().addRow(tr("Length"), window_);
    form().setRowVisible(window_, false);
    form().addRow(tr("Atoms K"), atoms_);
    form().addRow(tr("Sparsity S"), sparsity_);
    for (const LearnerChoice& choice : learnerChoices()) {
        learner_->addItem(choice.title);
    }
    form().addRow(tr("Learner"), learner_);
    form().addRow(spaceTime_);
    form().setRowVisible(spaceTime_, false);
    const int damageRow = form().rowCount();
    QFormLayout& holes = addFolded("missingPixels", tr("Missing pixels"), tr("Erases pixels, for the atoms to fill."));
    holes.addRow(maskControls);
    blur_->setMaximum(widestGaussian);
    blur_->setStepType(QAbstractSpinBox::DefaultStepType);
    blur_->setSingleStep(0.5);
    addFolded("blur", tr("Blur"), tr("Blurs the image, for the atoms to undo.")).addRow(tr("Width"), blur_);
    markForImagesFrom(damageRow);
    QFormLayout& advanced = addAdvanced();
    advanced_ = &advanced;
    advanced.addRow(tr("Iterations"), iterations_);
    advanced.addRow(tr("Start"), start_);
    advanced.addRow(colour_);
    advanced.addRow(prefilter_);
    advanced.addRow(whiten_);
    advanced.addRow(tr("Patch size"), patchSize_);
    advanced.addRow(tr("Patches"), patches_);
    advanced.addRow(tr("Seed"), seed_);
    advanced.addRow(tr("OMP depth"), depth_);
    advanced.addRow(tr("Denoiser"), method_);
    QPushButton* run =
        primaryButton("run", tr("Run"), tr("Learns a dictionary, plots its decay and denoises (Ctrl+R)."));
    addFooter(run);

    preset_->setAccessibleName(tr("Preset"));
    patches_->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
    depth_->setValue(DecayOptions().depth);
    applyPreset();

    connect(run, &QPushButton::clicked, this, &ExploreSettings::runRequested);
    connect(preset_, &QComboBox::currentIndexChanged, this, &ExploreSettings::applyPreset);
    for (NumberBox* box : {sigma_, blur_}) {
        connect(box, &QDoubleSpinBox::valueChanged, this, [this] {
            document_.setAdded({sigma_->value(), blur_->value() < narrowestGaussian ? 0 : blur_->value()});
        });
    }
    const auto showAdded = [this] {
        const std::array quiet{QSignalBlocker(sigma_), QSignalBlocker(blur_)};
        sigma_->setValue(document_.input().added.sigma);
        blur_->setValue(document_.input().added.blur);
        emit changed();
    };
    connect(&document, &Document::inputChanged, this, showAdded);
    connect(&document.jobs(), &JobRunner::ended, this, showAdded);
    connect(&document, &Document::sourceChanged, this, [this] {
        sigmaBeforePaper_ = 0;
        form().setRowVisible(spaceTime_, document_.source().stack != nullptr);
        spaceTime_->setChecked(spaceTime_->isChecked() && document_.source().stack);
        suitSource();
    });
    connect(learner_, &QComboBox::activated, this, [this](int index) {
        sparsity_->setValue(learnerChoices().at(index).adaptive && sparsity_->isEnabled() ? 1 : sparsity_->value());
        if (learnerChoices().at(index).learner == Learner::Convolutional) {
            atoms_->setValue(std::min(atoms_->value(), usualShapes));
            window_->setValue(std::min(window_->value(), window_->maximum() / 2));
        }
    });
    connect(start_, &QComboBox::activated, this, [this](int index) {
        if (static_cast<Start>(index) == Start::Wavelets) {
            atoms_->setValue(std::min(atoms_->value(), document_.source().window > 0
                                                           ? window_->value()
                                                           : patchSize_->value() * patchSize_->value()));
        }
    });
    onAnyChange([this] { emit changed(); });
}

void ExploreSettings::suitSource() {
    const int window = document_.source().window;
    if (window == 0 && hiddenRows_.empty()) {
        return;
    }
    for (const int row : std::exchange(hiddenRows_, {})) {
        form().setRowVisible(row, true);
    }
    for (const int row : window > 0 ? imageRows_ : std::vector<int>()) {
        if (const QWidget* field = form().itemAt(row, QFormLayout::FieldRole)->widget();
            field == nullptr || !field->isHidden()) {
            form().setRowVisible(row, false);
            hiddenRows_.push_back(row);
        }
    }
    for (QWidget* field : std::initializer_list<QWidget*>{colour_, prefilter_, whiten_, patchSize_, method_}) {
        advanced_->setRowVisible(field, window == 0);
    }
    form().setRowVisible(window_, window > 0);
    atoms_->setMinimum(window > 0 ? 1 : 2);
    if (window == 0) {
        applyPreset();
        return;
    }
    window_->setMaximum(std::min(maxSignalDimension, document_.source().picture->image().width()));
    window_->setValue(window);
    showLearning(signalOptions(window));
}

void ExploreSettings::showLearning(const LearningOptions& options) {
    atoms_->setValue(options.atoms);
    sparsity_->setValue(options.sparsity);
    sparsity_->setEnabled(preset_->currentIndex() != PaperBoth || document_.source().window > 0);
    prefilter_->setEnabled(preset_->currentIndex() == ForDenoising);
    whiten_->setEnabled(preset_->currentIndex() != ForDenoising);
    iterations_->setValue(options.iterations);
    patchSize_->setValue(options.patchSize);
    patches_->setValue(static_cast<int>(options.patches));
    start_->setCurrentIndex(static_cast<int>(std::get<Start>(options.start)));
    const std::vector<LearnerChoice> choices = learnerChoices();
    const auto chosen = std::ranges::find_if(choices, [&](const LearnerChoice& choice) {
        return choice.learner == options.learner && choice.adaptive == options.adaptive &&
               choice.replace == (options.replace && !options.adaptive) && choice.positive == options.positive &&
               (choice.refine > 0) == (options.refine > 0);
    });
    learner_->setCurrentIndex(chosen != choices.end() ? static_cast<int>(chosen - choices.begin())
                                                      : learner_->currentIndex());
    colour_->setChecked(options.colour);
}

void ExploreSettings::adopt(const std::vector<RunSettings>& runs) {
    if (runs.empty()) {
        return;
    }
    const RunSettings& run = runs.front();
    const LearningOptions& options = run.recipe.learning;
    if (std::holds_alternative<Start>(options.start)) {
        const QSignalBlocker quiet(preset_);
        paperChosen_ = run.recipe.preset == Preset::Paper;
        preset_->setCurrentIndex(!paperChosen_           ? ForDenoising
                                 : runs.size() > 1       ? PaperBoth
                                 : options.sparsity == 5 ? PaperFive
                                                         : PaperThree);
        prefilter_->setChecked(run.recipe.prefilter);
        whiten_->setChecked(run.recipe.whiten);
        showLearning(options);
        seed_->setValue(static_cast<int>(options.seed));
    }
    spaceTime_->setChecked(run.recipe.spaceTime);
    window_->setValue(run.recipe.window);
    depth_->setValue(run.depth);
    chooseMethod(*method_, run.method);
}

void ExploreSettings::applyPreset() {
    const int choice = preset_->currentIndex();
    LearningOptions options = presetOptions(choice == ForDenoising ? Preset::Denoising : Preset::Paper);
    options.sparsity = choice == PaperFive ? 5 : options.sparsity;
    showLearning(options);
    prefilter_->setChecked(choice == ForDenoising);

    // The paper adds no noise. Going back brings back what it took away.
    const bool wasPaper = std::exchange(paperChosen_, choice != ForDenoising);
    if (choice != ForDenoising && !wasPaper) {
        sigmaBeforePaper_ = sigma_->value();
        sigma_->setValue(0);
    } else if (choice == ForDenoising && sigma_->value() == 0) {
        sigma_->setValue(sigmaBeforePaper_);
    }
}

std::vector<RunSettings> ExploreSettings::settings() const {
    const int choice = preset_->currentIndex();
    const LearnerChoice learner = learnerChoices().at(learner_->currentIndex());
    const LearningOptions learning{.atoms = atoms_->value(),
                                   .sparsity = sparsity_->value(),
                                   .iterations = iterations_->value(),
                                   .patchSize = patchSize_->value(),
                                   .patches = patches_->value(),
                                   .start = static_cast<Start>(start_->currentIndex()),
                                   .seed = static_cast<std::uint64_t>(seed_->value()),
                                   .replace = learner.replace,
                                   .adaptive = learner.adaptive,
                                   .learner = learner.learner,
                                   .colour = colour_->isChecked(),
                                   .refine = learner.refine,
                                   .positive = learner.positive};
    if (document_.source().window > 0) {
        return {{.recipe = {.learning = learning, .window = window_->value()}, .depth = depth_->value()}};
    }
    std::vector<RunSettings> all{{.addedSigma = sigma_->value(),
                                  .recipe = {choice == ForDenoising ? Preset::Denoising : Preset::Paper,
                                             learning,
                                             {},
                                             spaceTime_->isChecked(),
                                             choice == ForDenoising && prefilter_->isChecked(),
                                             0,
                                             choice != ForDenoising && whiten_->isChecked()},
                                  .depth = depth_->value(),
                                  .method = chosenMethod(*method_),
                                  .addedBlur = blur_->value()}};
    if (choice == PaperBoth) {
        all.push_back(all.front());
        all.back().recipe.learning.sparsity = 5;
    }
    return all;
}

} // namespace patchlab::ui
