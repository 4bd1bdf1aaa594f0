#include "ui/workspaces/denoise/denoise_workspace.h"

#include "core/workflow/denoise_file.h"
#include "core/workflow/record.h"
#include "ui/model/paths.h"
#include "ui/workspaces/captions.h"
#include "ui/workspaces/denoise/trace_panel.h"
#include "ui/workspaces/file_dialogs.h"
#include "ui/workspaces/image_section.h"
#include "ui/workspaces/mask_controls.h"
#include "ui/workspaces/method_box.h"

#include <QShowEvent>

namespace patchlab::ui {
namespace {

enum ViewMode { SplitMode, ResultMode, RemovedMode };

} // namespace

DenoiseWorkspace::DenoiseWorkspace(const Shell& shell)
    : Workspace(shell), denoiser_(shell.document), noise_(noteLabel("noiseFound")),
      overridden_(
          checkBox("overrideSigma", tr("Set σ"),
                   tr("Assumes white noise of this deviation, in the image's own units, instead of the estimate."))),
      sigma_(named(new NumberBox, "sigma", tr("The noise's standard deviation, in the image's own units."))),
      hotPixels_(checkBox("hotPixels", tr("Mend hot pixels"),
                          tr("Fills stuck, dead and salt-and-pepper pixels. Stars and other real spots stay."))),
      showHot_(checkBox("showHotPixels", {}, tr("Rings the hot pixels that were found."))), method_(methodBox()),
      strength_(named(
          new QDoubleSpinBox, "strength",
          tr("Scales the noise that is assumed. Less keeps more grain, more smooths more, and 0 changes nothing."))),
      quality_(countBox("quality", 1, 100, tr("How faithful a saved JPEG is. Higher makes larger files."))),
      resume_(pushButton("resume", tr("Resume denoising"), tr("Carries on after Cancel (Ctrl+R)."))),
      save_(primaryButton("save", tr("Save…"), tr("Saves the denoised image, with all its pages (Ctrl+S)."))),
      modes_(new QButtonGroup(this)), viewPanel_(new Panel({})),
      view_(named(new SplitView(shell.viewport), "splitView", {})),
      batch_(new BatchPanel([this] { return options(); })),
      batchToggle_(toggleButton("batchToggle", tr("Batch"), tr("Shows the queue for denoising many files."))) {
    modes_->addButton(
        toggleButton("splitMode", tr("Before | after"), tr("Drag the divider, or press Shift and an arrow key.")),
        SplitMode);
    modes_->addButton(toggleButton("resultMode", tr("Denoised"), tr("Shows only the result.")), ResultMode);
    modes_->addButton(toggleButton("removedMode", tr("Removed"),
                                   tr("What was taken away, amplified. Ideally it shows no trace of the picture.")),
                      RemovedMode);
    modes_->button(SplitMode)->setChecked(true);
    for (QAbstractButton* mode : modes_->buttons()) {
        viewPanel_->addLeadingTool(mode);
    }
    QToolButton* flicker =
        toolButton("flicker", tr("Hold to compare (Space)"), tr("Shows the image before denoising while it is held."));
    QToolButton* actual = toolButton(
        "actualPixels", tr("100%"), tr("One image pixel per screen pixel, the zoom at which to judge noise (Ctrl+1)."));
    QToolButton* fit = toolButton("fitImage", tr("Fit"), tr("Shows the whole image (Ctrl+0)."));
    for (QWidget* tool : {flicker, actual, fit, batchToggle_}) {
        viewPanel_->addTool(tool);
    }
    for (QToolButton* button : viewPanel_->findChildren<QToolButton*>()) {
        connect(button, &QToolButton::released, view_, qOverload<>(&QWidget::setFocus));
    }
    viewPanel_->addContents(view_);
    view_->setPlaceholder(tr("Open an image, or drop one here."));
    auto* trace = new TracePanel(shell.document, denoiser_);
    auto* tracePanel = new Panel(tr("Through the frames"));
    tracePanel->addContents(trace);
    setContents(makeSidebar(),
                splitterOf("denoiseSplit", Qt::Vertical, {{viewPanel_, 68}, {tracePanel, 32}, {batch_, 32}}));
    tracePanel->hide();
    connect(view_, &ImageView::hovered, trace, &TracePanel::follow);
    connect(&shell.document, &Document::sourceChanged, tracePanel,
            [this, tracePanel] { tracePanel->setVisible(shell_.document.source().stack != nullptr); });
    batch_->hide();

    for (JobRunner* jobs : {&denoiser_.wholeJobs(), &denoiser_.previewJobs(), &batch_->queue().jobs()}) {
        shell.activity.watch(*jobs);
    }
    connect(flicker, &QToolButton::pressed, view_, [this] { view_->setFlickered(true); });
    connect(flicker, &QToolButton::released, view_, [this] { view_->setFlickered(false); });
    connect(actual, &QToolButton::clicked, view_, [this] { view_->zoomTo(1); });
    connect(fit, &QToolButton::clicked, &shell.viewport, &Viewport::fit);
    connect(batchToggle_, &QToolButton::toggled, batch_, &QWidget::setVisible);
    connect(batch_, &BatchPanel::fileChosen, this, [this](const QString& path) { shell_.document.open(path); });
    connect(modes_, &QButtonGroup::idClicked, this, &DenoiseWorkspace::refresh);
    connect(view_, &ImageView::pointedAt, this, &Workspace::told);
    connect(view_, &ImageView::visibleRegionChanged, &denoiser_, &Denoiser::setVisibleRegion);
    connect(&denoiser_, &Denoiser::changed, this, &DenoiseWorkspace::refresh);
    connect(&shell.document, &Document::displayChanged, this, &DenoiseWorkspace::refresh);
    connect(&shell.document, &Document::sourceChanged, this, &Workspace::resultsChanged);
    connect(&shell.saver, &Saver::saved, this, [&document = shell.document](const QString& path) {
        // A stack's other pages are read from its file, so the page in view must follow if that is replaced.
        if (document.source().pageCount > 1 && QFileInfo(path) == QFileInfo(document.source().path)) {
            document.open(path, 0, document.source().page);
        }
    });
    refresh();
}

DenoiseWorkspace::~DenoiseWorkspace() {
    delete batch_; // Its job must end before the members that its signals reach.
}

QWidget* DenoiseWorkspace::makeSidebar() {
    auto* sidebar = new Sidebar;
    addImageSection(*sidebar, shell_.document, [this] { return shell_.activity.busy(); });
    sidebar->addHeading(tr("Noise"));
    sidebar->form().addRow(noise_);
    sidebar->form().addRow(overridden_, sigma_);
    sidebar->addHeading(tr("Denoising"));
    sidebar->form().addRow(tr("Method"), method_);
    sidebar->form().addRow(tr("Strength"), strength_);
    sidebar->addHeading(tr("Repair"));
    sidebar->form().addRow(hotPixels_);
    sidebar->form().addRow(showHot_);
    sidebar->form().addRow(new MaskControls(shell_, "denoise", false));
    sidebar->addAdvanced().addRow(tr("JPEG quality"), quality_);
    sidebar->addFooter(resume_);
    sidebar->addFooter(save_);

    sigma_->setEnabled(false);
    strength_->setRange(0, 10);
    strength_->setSingleStep(0.1);
    strength_->setValue(DenoiseOptions().strength);
    strength_->setKeyboardTracking(false);
    quality_->setValue(SaveOptions().quality);
    connect(overridden_, &QCheckBox::toggled, sigma_, &QWidget::setEnabled);
    connect(overridden_, &QCheckBox::toggled, this, &DenoiseWorkspace::applySettings);
    connect(hotPixels_, &QCheckBox::toggled, this, &DenoiseWorkspace::applySettings);
    connect(showHot_, &QCheckBox::toggled, this, &DenoiseWorkspace::refresh);
    connect(method_, &QComboBox::currentIndexChanged, this, &DenoiseWorkspace::applySettings);
    for (QDoubleSpinBox* box : {static_cast<QDoubleSpinBox*>(sigma_), strength_}) {
        connect(box, &QDoubleSpinBox::valueChanged, this, &DenoiseWorkspace::applySettings);
    }
    connect(resume_, &QPushButton::clicked, this, &DenoiseWorkspace::run);
    connect(save_, &QPushButton::clicked, this, &DenoiseWorkspace::saveImage);
    return sidebar;
}

BatchOptions DenoiseWorkspace::options() const {
    return {.denoise = {.method = static_cast<Method>(method_->currentIndex()),
                        .sigma = overridden_->isChecked() ? std::optional(sigma_->value()) : std::nullopt,
                        .strength = strength_->value(),
                        .hotPixels = hotPixels_->isChecked()},
            .save = {.quality = quality_->value()}};
}

void DenoiseWorkspace::applySettings() {
    denoiser_.setOptions(options().denoise);
}

void DenoiseWorkspace::showEvent(QShowEvent* /*event*/) {
    denoiser_.setActive(true);
    view_->setFocus();
}

void DenoiseWorkspace::hideEvent(QHideEvent* event) {
    denoiser_.setActive(event->spontaneous()); // A minimised window works on.
}

void DenoiseWorkspace::queue(const QStringList& paths) {
    batchToggle_->setChecked(true);
    batch_->queue().add(paths);
    if (QFileInfo(paths.first()).isFile()) {
        shell_.document.open(paths.first());
    }
}

void DenoiseWorkspace::showNoise() {
    const DenoisePlan* plan = denoiser_.plan();
    if (plan == nullptr) {
        noise_->setText(denoiser_.previewJobs().busy() ? tr("Measuring…") : tr("Not measured yet"));
        return;
    }
    const QString sigma = QString::number(plan->noise.sigma, 'g', plan->noise.sigma < 1000 ? 3 : 5);
    QString words = QString::fromStdString(plan->notice.empty() ? describe(plan->noise.model) : plan->notice);
    words.front() = words.front().toUpper();
    noise_->setText(plan->notice.empty() ? tr("%1, σ = %2").arg(words, sigma) : words);
    if (!overridden_->isChecked()) {
        sigma_->setValue(sigma.toDouble());
    }
}

void DenoiseWorkspace::refresh() {
    const Document& document = shell_.document;
    const bool whole = denoiser_.whole().denoised != nullptr;
    const Denoiser::Result& result = whole ? denoiser_.whole() : denoiser_.preview();
    const bool removed = modes_->checkedId() == RemovedMode;
    Layer after = removed && result.denoised ? Layer::removed(result.noisy, result.denoised, result.removedDeviation)
                                             : Layer{result.denoised, document.displayRanges()};
    after.origin = result.origin;
    view_->setLayers({{whole ? result.noisy : document.input().picture, document.displayRanges()}, after});
    view_->setDivided(modes_->checkedId() == SplitMode);

    const QString title =
        removed ? removedCaption(result.removedDeviation) : withQuality(tr("Denoised"), result.quality);
    const bool standIn = result.method != denoiser_.options().method && !denoiser_.outdated();
    view_->setLabels(withQuality(tr("Before"), document.input().quality),
                     whole     ? title
                     : standIn ? tr("%1 (preview by Balanced)").arg(title)
                               : tr("%1 (preview)").arg(title));
    viewPanel_->setOutdated(denoiser_.outdated());
    resume_->setVisible(document.hasImage() && !denoiser_.finished() && !denoiser_.previewJobs().busy() &&
                        !denoiser_.wholeJobs().busy());
    save_->setEnabled(canSaveImage());
    const QPolygon hot = denoiser_.hotPixels();
    showHot_->setText(tr("Show the %1 found").arg(hot.size()));
    showHot_->setVisible(!hot.isEmpty());
    view_->setSpots(showHot_->isChecked() ? hot : QPolygon());
    showNoise();
}

void DenoiseWorkspace::saveImage() {
    const auto save = [this](const QString& path) {
        BatchOptions settings = options();
        settings.denoise.mask = shell_.document.input().mask;
        settings.save.overwrite = true; // The dialog has asked.
        const Document::Source& source = shell_.document.source();
        const Picture input = shell_.document.input().picture;
        const Picture finished = denoiser_.finished() ? denoiser_.whole().denoised : nullptr;
        const QString stack = source.pageCount > 1 && shell_.document.input().addedSigma == 0 ? source.path : QString();
        if (!finished) {
            denoiser_.wholeJobs().cancel();
        }
        if (source.pageCount > 1 && stack.isEmpty()) {
            shell_.messages.showWarning(tr("Noise was added to this page alone, so only this page is saved."));
        }
        shell_.saver.save(path, [=, stamp = source.stamp](const std::filesystem::path& file, const Progress& progress) {
            if (!stack.isEmpty()) {
                return denoiseFile(toPath(stack), file, settings.denoise, settings.save,
                                   settingsRecord(settings.denoise, settings.save), progress, stamp)
                    .warnings;
            }
            const Image made =
                finished ? Image() : denoise(input->image(), settings.denoise, progress.part(0, 0.9)).image;
            return saveDenoised(finished ? finished->image() : made, file, settings.denoise, settings.save,
                                progress.part(finished ? 0 : 0.9, 1));
        });
    };
    askToSave(this, tr("Save the denoised image"), suggestedImageName("denoised"), writableImageFilters(), save);
}

} // namespace patchlab::ui
