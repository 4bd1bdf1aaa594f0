#include "ui/workspaces/explore/image_panes.h"

#include "ui/views/controls.h"

namespace patchlab::ui {
namespace {

QString withQuality(const QString& title, const std::optional<Quality>& quality) {
    return quality ? QObject::tr("%1  %2 dB, SSIM %3")
                         .arg(title)
                         .arg(quality->psnr, 0, 'f', 2)
                         .arg(quality->ssim, 0, 'f', 2)
                   : title;
}

} // namespace

ImagePanes::ImagePanes(Document& document, RunList& runs, Viewport& viewport)
    : Panel({}), document_(document), runs_(runs), grid_(new QGridLayout) {
    const std::array<std::array<QString, 3>, KindCount> kinds{{
        {"original", tr("Original"), tr("The image as it was opened.")},
        {"noisy", tr("Noisy"), tr("The image with the added noise.")},
        {"denoised", tr("Denoised"), tr("The image denoised with the selected run's dictionary.")},
        {"removed", tr("Removed"),
         tr("What denoising took away, amplified. Ideally it shows no trace of the picture.")},
    }};
    auto* area = new QWidget;
    area->setLayout(grid_);
    grid_->setContentsMargins(0, 0, 0, 0);
    grid_->setSpacing(4);
    addContents(area);
    for (int kind = 0; kind < KindCount; ++kind) {
        const auto& [name, title, tooltip] = kinds[kind];
        toggles_[kind] = toggleButton(name + "Toggle", title, tooltip);
        toggles_[kind]->setChecked(kind == Noisy || kind == Denoised);
        addLeadingTool(toggles_[kind]);
        views_[kind] = named(new ImageView(viewport, area), name + "View", {});
        connect(toggles_[kind], &QToolButton::toggled, this, &ImagePanes::arrange);
        connect(views_[kind], &ImageView::pointedAt, this, &ImagePanes::pointedAt);
    }
    connect(&document, &Document::inputChanged, this, &ImagePanes::followAddedNoise);
    connect(&document, &Document::displayChanged, this, &ImagePanes::refresh);
    connect(&runs, &RunList::changed, this, &ImagePanes::refresh);
    refresh();
    arrange();
}

/// Without added noise, the original takes the noisy image's place.
void ImagePanes::followAddedNoise() {
    const bool noisy = document_.input().addedSigma > 0;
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
    views_[Noisy]->setCaption(withQuality(tr("Noisy"), document_.input().quality));

    const Run* run = runs_.selected();
    const bool done = run != nullptr && run->denoised;
    const QString title = done && runs_.runs().size() > 1 ? tr("Denoised, %1").arg(run->name()) : tr("Denoised");
    views_[Denoised]->setLayers({done ? Layer{run->denoised, ranges} : Layer{}});
    views_[Denoised]->setCaption(withQuality(title, done ? run->record.quality : std::nullopt));
    views_[Removed]->setLayers({done ? Layer::removed(run->input, run->denoised, run->removedDeviation) : Layer{}});
    views_[Removed]->setCaption(done ? tr("Removed  white is +%1").arg(3 * run->removedDeviation, 0, 'g', 3)
                                     : tr("Removed"));
    for (const Kind kind : {Denoised, Removed}) {
        views_[kind]->setPlaceholder(runs_.jobs().busy() ? tr("Working…") : tr("Press Run to learn and denoise."));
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
    const int columns = count > 2 && width() < 2 * height() ? 2 : count;
    for (int index = 0; index < count; ++index) {
        grid_->addWidget(shown[index], index / columns, index % columns);
    }
}

void ImagePanes::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

} // namespace patchlab::ui
