#include "ui/workspaces/explore/image_panes.h"

#include "core/image/patch_shape.h"
#include "ui/views/controls.h"
#include "ui/workspaces/captions.h"

namespace patchlab::ui {
namespace {

constexpr std::array<const char*, 5> paneNames{"original", "noisy", "denoised", "removed", "rebuilt"};

/// Dims the image, but lights it up where the atom is used.
QImage veilOf(const Image& use) {
    QImage veil(use.width(), use.height(), QImage::Format_ARGB32);
    std::ranges::transform(use.samples(), reinterpret_cast<QRgb*>(veil.bits()), [](float size) {
        const float glow = std::min(1.0F, 2 * size * size); // By energy, so that uses that fit only noise stay faint.
        return qRgba(qRound(255 * glow), qRound(190 * glow), 0, 130 + qRound(125 * glow));
    });
    return veil;
}

} // namespace

ImagePanes::ImagePanes(Document& document, RunList& runs, Inspector& inspector, Moment& moment, Viewport& viewport)
    : Panel({}), document_(document), runs_(runs), inspector_(inspector), moment_(moment), grid_(new QGridLayout),
      rebuildAtoms_(sliderOf("rebuildAtoms", 0, 16, tr("How many atoms each patch of the rebuilt image may use."))) {
    const std::array<std::array<QString, 2>, KindCount> kinds{{
        {tr("Original"), tr("The image as it was opened.")},
        {tr("Noisy"), tr("The image with the added noise and the missing pixels.")},
        {tr("Denoised"), tr("The image denoised with the selected run's dictionary.")},
        {tr("Removed"), tr("What denoising took away, amplified. Ideally it shows no trace of the picture.")},
        {tr("Rebuilt"), tr("The image cut into patches, each made of its mean and a few atoms.")},
    }};
    auto* area = new QWidget;
    area->setLayout(grid_);
    grid_->setContentsMargins(0, 0, 0, 0);
    grid_->setSpacing(4);
    addContents(area);
    for (int kind = 0; kind < KindCount; ++kind) {
        const QString name = paneNames.at(kind);
        const auto& [title, tooltip] = kinds[kind];
        toggles_[kind] = toggleButton(name + "Toggle", title, tooltip);
        toggles_[kind]->setChecked(kind == Noisy || kind == Denoised);
        addLeadingTool(toggles_[kind]);
        views_[kind] = named(new ImageView(viewport, area), name + "View", {});
        connect(toggles_[kind], &QToolButton::toggled, this, &ImagePanes::arrange);
        connect(toggles_[kind], &QToolButton::clicked, this, [this] { chosenByUser_ = true; });
        connect(views_[kind], &ImageView::pointedAt, this, &ImagePanes::pointedAt);
        connect(views_[kind], &ImageView::clicked, this, &ImagePanes::clicked);
    }
    auto* sliderRow = new QWidget;
    auto* row = new QHBoxLayout(sliderRow);
    row->setContentsMargins(0, 2, 0, 0);
    row->addWidget(plainLabel(tr("Atoms for each patch")));
    row->addWidget(rebuildAtoms_, 1);
    addContents(sliderRow, 0);
    rebuildAtoms_->setValue(1);
    sliderRow->hide();
    const auto rebuild = [this, sliderRow] {
        const bool wanted = toggles_[Rebuilt]->isChecked();
        sliderRow->setVisible(wanted);
        inspector_.setRebuildAtoms(wanted ? std::optional(rebuildAtoms_->value()) : std::nullopt);
    };
    connect(toggles_[Rebuilt], &QToolButton::toggled, this, rebuild);
    connect(rebuildAtoms_, &QSlider::valueChanged, this, rebuild);
    connect(&inspector, &Inspector::changed, this, &ImagePanes::showInspection);
    connect(&document, &Document::inputChanged, this, &ImagePanes::followAddedNoise);
    connect(&document, &Document::displayChanged, this, &ImagePanes::refresh);
    connect(&moment, &Moment::changed, this, &ImagePanes::refresh);
    connect(&runs, &RunList::changed, this, &ImagePanes::refresh);
    connect(&runs, &RunList::changed, this, &ImagePanes::keepThePairApart);
    offerAs("pictures", tr("The pictures"));
    views_[Denoised]->setResult();
    asPart(rebuildAtoms_, tr("Atoms for each patch"));
    refresh();
    arrange();
}

std::vector<Figure> ImagePanes::figures() const {
    std::vector<Figure> all;
    QSize square;
    for (const ImageView* view : views_) {
        if (view->isVisibleTo(this)) {
            const int side = qRound(std::sqrt(view->width() * view->height()) * devicePixelRatioF());
            square = square.isValid() ? square : QSize(side, side);
            std::ranges::move(view->figuresIn(square), std::back_inserter(all));
        }
    }
    return all;
}

void ImagePanes::note(ExploreScene& scene) const {
    scene.rebuildAtoms = rebuildAtoms_->value();
    scene.panes.clear();
    for (int kind = 0; kind < KindCount; ++kind) {
        if (toggles_[kind]->isChecked()) {
            scene.panes.emplace_back(paneNames.at(kind));
        }
    }
}

void ImagePanes::stage(const ExploreScene& scene) {
    chosenByUser_ = true;
    rebuildAtoms_->setValue(scene.rebuildAtoms);
    for (int kind = 0; kind < KindCount; ++kind) {
        toggles_[kind]->setChecked(std::ranges::count(scene.panes, paneNames.at(kind)) > 0);
    }
}

/// A clean picture looks the same when denoised, so what the atoms do is then shown by rebuilding it.
void ImagePanes::keepThePairApart() {
    constexpr double visibleShare = 0.015; // Of the range from black to white.
    const Run* run = runs_.selected();
    if (chosenByUser_ || run == nullptr || !run->result) {
        return;
    }
    const DisplayRange range = document_.displayRanges().front();
    const bool alike = run->input == document_.source().picture &&
                       run->result->removedDeviation < visibleShare * (range.white - range.black);
    toggles_[Rebuilt]->setChecked(alike);
    toggles_[Denoised]->setChecked(!alike);
}

/// Without added noise or a mask, the original takes the noisy image's place.
void ImagePanes::followAddedNoise() {
    const bool noisy = document_.input().picture != document_.source().picture;
    if (noisy != toggles_[Noisy]->isEnabled()) {
        toggles_[Noisy]->setEnabled(noisy);
        toggles_[noisy ? Noisy : Original]->setChecked(true);
        toggles_[noisy ? Original : Noisy]->setChecked(false);
    }
    refresh();
}

void ImagePanes::refresh() {
    const DisplayRanges& ranges = document_.displayRanges();
    views_[Original]->setLayers({{document_.source().picture, ranges}});
    views_[Original]->setCaption(tr("Original"));
    views_[Noisy]->setLayers({{document_.input().picture, ranges}});
    views_[Noisy]->setCaption(
        document_.input().mask.any()
            ? tr("Damaged")
            : withQuality(document_.input().added.blur > 0 ? tr("Blurred") : tr("Noisy"), document_.input().quality));

    const Run* run = runs_.selected();
    const RunResult* result = run != nullptr ? moment_.resultOf(*run) : nullptr;
    const bool done = result != nullptr;
    const bool holes = run != nullptr ? run->record.settings.mask.any() : document_.input().mask.any();
    const AddedDamage added = run != nullptr ? AddedDamage::of(run->record.settings) : document_.input().added;
    const QString undone = holes ? tr("Filled") : added.blur > 0 ? tr("Sharpened") : tr("Denoised");
    QString title = added.sigma > 0 && (holes || added.blur > 0) ? tr("%1 and denoised").arg(undone) : undone;
    toggles_[Denoised]->setText(undone);
    if (done && runs_.runs().size() > 1) {
        title += ", " + run->name();
    }
    if (done && added.sigma != document_.input().added.sigma) {
        title += tr(", from σ = %1").arg(added.sigma);
    }
    if (done && result->iteration != run->record.history.latest().iteration) {
        title += tr(", iteration %1").arg(result->iteration);
    }
    views_[Denoised]->setLayers({done ? Layer{result->denoised, ranges} : Layer{}});
    views_[Denoised]->setCaption(withQuality(title, done ? result->quality : std::nullopt));
    views_[Removed]->setLayers(
        {done ? Layer::removed(run->input, result->denoised, result->removedDeviation) : Layer{}});
    views_[Removed]->setCaption(done ? removedCaption(result->removedDeviation) : tr("Removed"));
    for (const Kind kind : {Denoised, Removed, Rebuilt}) {
        views_[kind]->setPlaceholder(runs_.jobs().busy() || (run != nullptr && run->result) ? tr("Working…")
                                     : added.any() || holes
                                         ? tr("Press Run to learn atoms and mend the picture.")
                                         : tr("Press Run to learn atoms. Add noise first to see them denoise."));
    }
    showInspection();
}

void ImagePanes::showInspection() {
    views_[Rebuilt]->setLayers({{inspector_.rebuilt(), document_.displayRanges()}});
    views_[Rebuilt]->setCaption(inspector_.rebuilt()
                                    ? tr("Rebuilt from %1 per patch").arg(atomCountText(inspector_.rebuiltAtoms()))
                                    : tr("Rebuilt"));
    const Region patch = inspector_.story() ? inspector_.story()->region : Region();
    QImage veil;
    QRectF area;
    if (const AtomUse* use = inspector_.use()) {
        const double inset = (shapeWith(inspector_.dictionary().dimension())->side - use->step) / 2.0;
        veil = veilOf(use->map);
        area = QRectF(QPointF(inset, inset), veil.size() * use->step);
    }
    for (int kind = 0; kind < KindCount; ++kind) {
        views_[kind]->setMarker({patch.x, patch.y, patch.width, patch.height});
        views_[kind]->setVeil(kind == Original || kind == Noisy ? veil : QImage(), area);
    }
}

void ImagePanes::arrange() {
    std::vector<ImageView*> shown;
    for (int kind = 0; kind < KindCount; ++kind) {
        grid_->removeWidget(views_[kind]);
        views_[kind]->setVisible(toggles_[kind]->isChecked());
        if (toggles_[kind]->isChecked()) {
            shown.push_back(views_[kind]);
        }
    }
    const auto count = static_cast<int>(shown.size());
    const int columns = count > 2 && width() < count * height() / 2 ? (count + 1) / 2 : count;
    for (int index = 0; index < count; ++index) {
        grid_->addWidget(shown[index], index / columns, index % columns);
    }
}

void ImagePanes::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

} // namespace patchlab::ui
