#include "ui/workspaces/denoise/denoise_workspace.h"

#include "ui/workspaces/captions.h"
#include "ui/workspaces/denoise/audit_bar.h"
#include "ui/workspaces/denoise/looks.h"
#include "ui/workspaces/denoise/trace_panel.h"
#include "ui/workspaces/method_box.h"

#include <QApplication>
#include <QMenu>
#include <QShowEvent>

namespace patchlab::ui {
namespace {

enum ViewMode { SplitMode, PairMode, ResultMode, RemovedMode };

/// Such as "A: strength 0.8, method best", with the options in which the other differs.
QString withDifferences(const QString& name, const DenoiseOptions& own, const DenoiseOptions& other) {
    const std::array<Settings, 2> both{{{own}, {other}}};
    QStringList parts;
    for (const Parameter& parameter : parameterTable()) {
        if (const Parameter::Field& field = parameter.field; !field.same(both[0], both[1])) {
            const QString text = QString::fromStdString(field.get(both[0]));
            const bool described = parameter.holdsFile(both[0]) || field.kind == Parameter::Kind::Switch;
            const QString value = field.same(both[0], {}) && (described || text.isEmpty()) ? QObject::tr("off")
                                  : described                                              ? QObject::tr("on")
                                                                                           : text;
            parts << QString::fromUtf8(parameter.name).replace('-', ' ') + ' ' + value;
        }
    }
    return parts.isEmpty() ? name : name + ": " + parts.join(", ");
}

} // namespace

DenoiseWorkspace::DenoiseWorkspace(const Shell& shell)
    : Workspace(shell), denoiser_(shell.document),
      showHot_(checkBox("showHotPixels", {}, tr("Rings the hot pixels that were found."))),
      settings_(new DenoiseSettings(shell, showHot_)), output_(*this, shell, denoiser_, *settings_),
      resume_(pushButton("resume", tr("Resume denoising"), tr("Carries on after Cancel (Ctrl+R)."))),
      save_(primaryButton("save", tr("Save…"), tr("Saves the denoised image, with all its pages (Ctrl+S)."))),
      modes_(new QButtonGroup(this)),
      hold_(toggleButton("holdAsA", tr("Keep as A"),
                         tr("Compares further settings with this result, in place of the image before."))),
      viewPanel_(new Panel({})), view_(named(new SplitView(shell.viewport), "splitView", {})),
      beside_(named(new ImageView(shell.viewport), "besideView", {})),
      navigator_(new Navigator(*view_, shell.viewport)), readouts_(new ReadoutsPanel(shell, denoiser_)),
      batch_(new BatchPanel(shell.document, *settings_, output_)),
      strip_(new Filmstrip(shell.document, batch_->queue())),
      batchToggle_(toggleButton("batchToggle", tr("Batch"), tr("Shows the queue for denoising many files."))) {
    addViewTools();
    addFooter();
    auto* panes = new QWidget;
    auto* row = new QHBoxLayout(panes);
    row->setContentsMargins(0, 0, 0, 0);
    QPalette neutral;
    neutral.setColor(QPalette::AlternateBase, SplitView::neutralSurround);
    beside_->setPalette(neutral);
    row->addWidget(beside_, 1);
    row->addWidget(view_, 1);
    row->addWidget(strip_);
    viewPanel_->addContents(panes);
    view_->setPlaceholder(tr("Open an image, or drop one here."));
    auto* audit = new AuditBar(denoiser_, shell.document, shell.viewport, *view_);
    viewPanel_->layout()->addWidget(audit);
    addShootTools();
    auto* trace = new TracePanel(shell.document, denoiser_);
    auto* tracePanel = new Panel(tr("Through the frames"));
    tracePanel->addContents(trace);
    tracePanel->offerAs("trace", tr("Through the frames"));
    readouts_->offerAs("readouts", tr("The plots"));
    viewPanel_->offerAs("result", tr("The picture"));
    batch_->setObjectName("batch");
    asTool(audit);
    setContents(settings_, splitterOf("denoiseSplit", Qt::Vertical,
                                      {{viewPanel_, 68}, {readouts_, 32}, {tracePanel, 32}, {batch_, 24}}));
    for (QWidget* panel : std::initializer_list<QWidget*>{readouts_, tracePanel, batch_}) {
        panel->hide();
    }
    keepSpaceForTheView();
    batchToggle_->setChecked(!batch_->queue().empty());

    for (JobRunner* jobs :
         {&denoiser_.wholeJobs(), &denoiser_.previewJobs(), &batch_->queue().jobs(), &batch_->queue().listing()}) {
        shell.activity.watch(*jobs);
    }
    const auto placeTrace = [this, tracePanel] {
        tracePanel->setVisible(shell_.document.source().stack != nullptr && readouts_->isHidden());
    };
    connect(&shell.document, &Document::sourceChanged, tracePanel, placeTrace);
    connect(findChild<QToolButton*>("readoutsToggle"), &QToolButton::toggled, tracePanel, placeTrace);
    connect(audit, &AuditBar::apertureChanged, trace, &TracePanel::setAperture);
    connect(audit, &AuditBar::plainAreaWanted, &settings_->noise(), &NoiseSource::askForPlainArea);
    connect(audit, &AuditBar::told, this, &Workspace::told);
    connect(view_, &ImageView::hovered, trace, &TracePanel::follow);
    connect(&settings_->noise(), &NoiseSource::told, this, &Workspace::told);
    connect(&settings_->sharpen(), &SharpenSection::told, this, &Workspace::told);
    connect(readouts_, &ReadoutsPanel::told, this, &Workspace::told);
    connect(readouts_, &ReadoutsPanel::lineChanged, view_, &ImageView::setLine);
    connect(batch_, &BatchPanel::fileChosen, this, [this](const QString& path) { shell_.document.open(path); });
    connect(&settings_->brush(), &StrengthBrush::toggled, this, &DenoiseWorkspace::refresh);
    connect(showHot_, &QCheckBox::toggled, this, &DenoiseWorkspace::refresh);
    connect(view_, &ImageView::pointedAt, this, &Workspace::told);
    connect(view_, &ImageView::visibleRegionChanged, &denoiser_, &Denoiser::setVisibleRegion);
    connect(&denoiser_, &Denoiser::changed, this, &DenoiseWorkspace::refresh);
    connect(&denoiser_, &Denoiser::changed, this, &Workspace::resultsChanged);
    connect(&shell.document, &Document::displayChanged, this, &DenoiseWorkspace::refresh);
    connect(&shell.document, &Document::sourceChanged, this, [this] {
        hold_->setChecked(false);
        emit resultsChanged();
    });
    connect(&shell.saver, &Saver::saved, this, [&document = shell.document](const QString& path) {
        // A stack's other pages are read from its file, so the page in view must follow if that is replaced.
        if (document.source().pageCount > 1 && QFileInfo(path) == QFileInfo(document.source().path)) {
            document.open(path, {}, document.source().page);
        }
    });
    refresh();
}

DenoiseWorkspace::~DenoiseWorkspace() {
    // Their jobs and signals must end before the members that they reach.
    delete strip_;
    delete batch_;
    delete readouts_;
}

void DenoiseWorkspace::addViewTools() {
    modes_->addButton(toggleButton("splitMode", tr("Split"), tr("Drag the divider, or press Shift and an arrow key.")),
                      SplitMode);
    modes_->addButton(toggleButton("pairMode", tr("Side by side"), tr("The same part before and after.")), PairMode);
    modes_->addButton(toggleButton("resultMode", tr("Denoised"), tr("Shows only the result.")), ResultMode);
    modes_->addButton(toggleButton("removedMode", tr("Removed"),
                                   tr("What was taken away, amplified. Ideally it shows no trace of the picture.")),
                      RemovedMode);
    modes_->button(SplitMode)->setChecked(true);
    for (QAbstractButton* mode : modes_->buttons()) {
        viewPanel_->addLeadingTool(mode);
    }
    QToolButton* flicker =
        toolButton("flicker", tr("Flip"), tr("Shows the image before denoising while it is held (Space)."));
    QToolButton* actual = toolButton(
        "actualPixels", tr("100%"), tr("One image pixel per screen pixel, the zoom at which to judge noise (Ctrl+1)."));
    QToolButton* fit = toolButton("fitImage", tr("Fit"), tr("Shows the whole image (Ctrl+0)."));
    QToolButton* plots =
        toggleButton("readoutsToggle", tr("Plots"), tr("The noise, the histogram, and the values along a line."));
    for (QWidget* tool : {flicker, hold_, actual, fit, plots, batchToggle_}) {
        viewPanel_->addTool(tool);
    }
    connect(flicker, &QToolButton::pressed, view_, [this] { view_->setFlickered(true); });
    connect(flicker, &QToolButton::released, view_, [this] { view_->setFlickered(false); });
    connect(hold_, &QToolButton::toggled, this, [this](bool holding) {
        held_ = holding ? denoiser_.whole().denoised : nullptr;
        heldOptions_ = denoiser_.options();
        refresh();
    });
    connect(actual, &QToolButton::clicked, view_, [this] { view_->zoomTo(1); });
    connect(fit, &QToolButton::clicked, &shell_.viewport, &Viewport::fit);
    connect(plots, &QToolButton::toggled, readouts_, &QWidget::setVisible);
    connect(batchToggle_, &QToolButton::toggled, batch_, &QWidget::setVisible);
    connect(modes_, &QButtonGroup::idClicked, this, &DenoiseWorkspace::refresh);
}

void DenoiseWorkspace::addShootTools() {
    strip_->hide();
    QToolButton* folder = toggleButton("filmstripToggle", tr("Folder"), tr("Shows the other pictures of this folder."));
    viewPanel_->addTool(folder);
    for (const auto& [name, text, key, step] :
         {std::tuple("previousPicture", "‹", Qt::Key_PageUp, -1), {"nextPicture", "›", Qt::Key_PageDown, 1}}) {
        QToolButton* button = toolButton(
            name, text, tr("Opens the picture before or after this one in its folder (Page Up, Page Down)."));
        button->setShortcut(key);
        viewPanel_->addTool(button);
        connect(button, &QToolButton::clicked, this, [this, by = step] {
            const QString path = pictureBeside(shell_.document.source().path, by);
            path.isEmpty() ? emit told(tr("The folder has no further picture.")) : shell_.document.open(path);
        });
    }
    connect(folder, &QToolButton::toggled, strip_, &QWidget::setVisible);
    connect(strip_, &Filmstrip::told, this, &Workspace::told);
    connect(strip_, &Filmstrip::queued, this, [this](const QStringList& paths) {
        batchToggle_->setChecked(true);
        batch_->queue().add(paths);
    });
}

void DenoiseWorkspace::addFooter() {
    QPushButton* more = pushButton("export", tr("Export…"), tr("One page, a crop, what was removed, or a copy."));
    auto* footer = new QWidget;
    auto* row = new QHBoxLayout(footer);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(save_, 1);
    row->addWidget(more);
    settings_->addFooter(resume_);
    settings_->addFooter(footer);
    connect(resume_, &QPushButton::clicked, this, &DenoiseWorkspace::run);
    connect(save_, &QPushButton::clicked, this, &DenoiseWorkspace::saveImage);
    connect(more, &QPushButton::clicked, this,
            [more, menu = output_.makeMenu()] { menu->popup(more->mapToGlobal(QPoint())); });
}

/// Buttons need Space when the keyboard has reached them, so a click leaves them without the focus. Others pass it on.
void DenoiseWorkspace::keepSpaceForTheView() {
    constexpr std::array passing{"QAbstractSpinBox", "QSlider", "QComboBox", "QChartView", "QTreeView", "QListView"};
    for (QWidget* control : findChildren<QWidget*>()) {
        if (qobject_cast<QAbstractButton*>(control) != nullptr) {
            control->setFocusPolicy(Qt::TabFocus);
        } else if (std::ranges::any_of(passing, [control](const char* kind) { return control->inherits(kind); })) {
            control->installEventFilter(this);
        }
    }
}

bool DenoiseWorkspace::eventFilter(QObject* /*watched*/, QEvent* event) {
    const bool key = event->type() == QEvent::KeyPress || event->type() == QEvent::KeyRelease;
    if (!key || static_cast<QKeyEvent*>(event)->key() != Qt::Key_Space) {
        return false;
    }
    QApplication::sendEvent(view_, event);
    return true;
}

void DenoiseWorkspace::showEvent(QShowEvent* /*event*/) {
    denoiser_.setActive(true);
    view_->setFocus();
}

void DenoiseWorkspace::hideEvent(QHideEvent* event) {
    denoiser_.setActive(event->spontaneous()); // A minimised window works on.
    shell_.viewport.askFor(Viewport::Shape::Stroke, {});
}

void DenoiseWorkspace::queue(const QStringList& paths) {
    batchToggle_->setChecked(true);
    batch_->queue().add(paths);
    if (QFileInfo(paths.first()).isFile()) {
        shell_.document.open(paths.first());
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
    after.sketch = denoiser_.sketch();
    after.noisy = result.noisy;
    // Added noise is kept only with its gaps, so there the strokes cannot be seen through.
    const bool seeThrough = document.input().mask.any() && !document.input().added.any() && !held_;
    Layer before{held_        ? held_
                 : seeThrough ? document.source().picture
                 : whole      ? result.noisy
                              : document.input().picture,
                 document.displayRanges()};
    before.filled = seeThrough ? document.input().mask : Mask();
    before.spared = after.spared =
        settings_->brush().inHand() ? shell_.document.edits().settings().denoise.strengthMap : StrengthMap();
    view_->setLayers({before, after});
    beside_->setLayers({before});
    beside_->setVisible(modes_->checkedId() == PairMode);
    navigator_->setPicture({document.source().picture, document.displayRanges()});
    view_->setDivided(modes_->checkedId() == SplitMode);
    view_->setMarker(settings_->noise().storedArea());

    const bool sharpened = denoiser_.findings() && !denoiser_.findings()->psf.empty();
    const QString done = sharpened ? tr("Denoised and sharpened") : tr("Denoised");
    const QString title = removed
                              ? removedCaption(result.removedDeviation)
                              : withQuality(held_ ? withDifferences(tr("B"), denoiser_.options(), heldOptions_) : done,
                                            after.sketch ? std::nullopt : result.quality);
    const Method method = result.options.method;
    const bool standIn = method != denoiser_.options().method && !denoiser_.outdated();
    beside_->setCaption(held_ ? withDifferences(tr("A"), heldOptions_, denoiser_.options())
                              : withQuality(tr("Before"), document.input().quality));
    view_->setLabels(beside_->caption(), after.sketch ? tr("%1 (sketch)").arg(title)
                                         : whole      ? title
                                         : standIn    ? tr("%1 (preview by %2)").arg(title, titleOf(method))
                                                      : tr("%1 (preview)").arg(title));
    viewPanel_->setOutdated(denoiser_.outdated() && !after.sketch);
    resume_->setVisible(document.hasImage() && !denoiser_.finished() && !denoiser_.previewJobs().busy() &&
                        !denoiser_.wholeJobs().busy());
    save_->setEnabled(canSaveImage());
    hold_->setEnabled(held_ || denoiser_.finished());
    const QPolygon hot = denoiser_.hotPixels();
    showHot_->setText(tr("Show the %1 found").arg(hot.size()));
    showHot_->setVisible(!hot.isEmpty());
    view_->setSpots(showHot_->isChecked() ? hot : QPolygon());
    settings_->noise().showFound(denoiser_.findings(), denoiser_.previewJobs().busy());
    settings_->sharpen().showFound(denoiser_.findings());
}

Numbers DenoiseWorkspace::numbers() const {
    const std::optional<Findings>& found = denoiser_.findings();
    return {{"sigma", found ? QString::number(found->sigma, 'g', 3) : unknownNumber()},
            {"noisy PSNR", decibelsText(shell_.document.input().quality)},
            {"PSNR", decibelsText(denoiser_.whole().quality)}};
}

Scene DenoiseWorkspace::scene() const {
    DenoiseScene shown;
    const QVariantMap look = lookOf(shell_.document.edits().settings());
    for (const auto& [name, text] : look.asKeyValueRange()) {
        shown.look[name.toStdString()] = text.toString().toStdString();
    }
    return shown;
}

void DenoiseWorkspace::stage(const Scene& staged) {
    QVariantMap look;
    for (const auto& [name, text] : std::get<DenoiseScene>(staged).look) {
        look[QString::fromStdString(name)] = QString::fromStdString(text);
    }
    shell_.document.edits().change(withLook(shell_.document.edits().settings(), look));
}

} // namespace patchlab::ui
