#include "ui/workspaces/denoise/sharpen_section.h"

#include "core/blur/blur_meter.h"
#include "core/workflow/psf_file.h"
#include "ui/model/paths.h"
#include "ui/views/layer.h"
#include "ui/workspaces/file_dialogs.h"

namespace patchlab::ui {
namespace {

constexpr int psfPictureSide = 56;

QPixmap pictureOfPsf(const Psf& psf) {
    const Picture middle = makePicture(psf.slice(psf.depth() / 2), {});
    const DisplayRanges ranges(psf.channels(), {0, std::ranges::max(middle->image().samples())});
    const QImage pixels = Layer{middle, ranges}.render({psf.width(), psf.height()}, {});
    return QPixmap::fromImage(pixels.scaled(psfPictureSide, psfPictureSide, Qt::KeepAspectRatio));
}

} // namespace

SharpenSection::SharpenSection(const Shell& shell)
    : shell_(shell), form_(new QFormLayout(this)),
      choice_(choiceBox("sharpen", {tr("Off"), tr("Auto"), tr("Given width"), tr("From a file…"), tr("From a star…")},
                        tr("Undoes a blur. Auto reads a mild one from stars or edges. A file is the picture of one "
                           "point, such as a bead or a shake's trail."))),
      width_(
          named(new NumberBox, "blurWidth", tr("The deviation of a Gaussian blur, in pixels. Too much makes halos."))),
      found_(new QWidget), picture_(named(new QLabel, "blurPicture", tr("What the blur makes of one point."))),
      caption_(noteLabel("blurFound")) {
    form_->setContentsMargins(0, 10, 0, 0);
    form_->addRow(headingLabel(tr("Sharpen")), choice_);
    width_->setRange(narrowestGaussian, widestGaussian);
    width_->setStepType(QAbstractSpinBox::DefaultStepType);
    width_->setSingleStep(0.1);
    width_->setValue(1);
    form_->addRow(tr("Width"), width_);
    auto* row = new QHBoxLayout(found_);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(picture_);
    row->addWidget(caption_, 1);
    found_->setMinimumHeight(psfPictureSide);
    form_->addRow(found_);
    shell.activity.watch(jobs_);
    connect(choice_, &QComboBox::activated, this, &SharpenSection::choose);
    connect(width_, &QDoubleSpinBox::valueChanged, this, [this](double width) { tell(width); });
    connect(&shell.document.edits(), &EditState::changed, this, &SharpenSection::follow);
    connect(&shell.document, &Document::sourceChanged, &jobs_, &JobRunner::cancel);
    follow();
}

QString SharpenSection::path() const {
    return shell_.document.edits().settings().denoise.psf == PsfChoice(loaded_.second) ? loaded_.first : QString();
}

void SharpenSection::choose(int kind) {
    follow(); // Until the file or the star is there.
    if (kind == File) {
        askToOpen(this, tr("Load the picture of a point"), {readableImagesFilter()},
                  [this](const QString& path) { adopt(path, [path] { return readPsf(toPath(path)); }); });
    } else if (kind == Star) {
        emit told(tr("Click on a star or bead that is bright, but not clipped."));
        shell_.viewport.askFor(Viewport::Shape::Box, [this](const QLine& click) {
            adopt({}, [picture = shell_.document.input().picture, at = click.center()] {
                return psfOfStar(picture->image(), at.x(), at.y());
            });
        });
    } else {
        tell(kind == Off ? PsfChoice() : kind == Auto ? PsfChoice(AutoPsf()) : width_->value());
    }
}

void SharpenSection::adopt(const QString& path, const std::function<Psf()>& make) {
    jobs_.start([this, path, make](const Job& job) {
        job.post([this, path, psf = make()] {
            loaded_ = {path, psf};
            tell(psf);
        });
    });
}

void SharpenSection::tell(const PsfChoice& psf) {
    Settings settings = shell_.document.edits().settings();
    settings.denoise.psf = psf;
    shell_.document.edits().change(settings);
}

void SharpenSection::follow() {
    const PsfChoice& psf = shell_.document.edits().settings().denoise.psf;
    const bool fromStar = psf == PsfChoice(loaded_.second) && loaded_.first.isEmpty();
    choice_->setCurrentIndex(fromStar ? Star : static_cast<int>(psf.index()));
    if (const QSignalBlocker quiet(width_); psf.index() == Width) {
        width_->setValue(std::get<double>(psf));
    }
    form_->setRowVisible(width_, psf.index() == Width);
    form_->setRowVisible(found_, psf.index() != Off);
}

void SharpenSection::showFound(const std::optional<Findings>& found) {
    const Psf psf = found ? found->psf : Psf();
    picture_->setVisible(!psf.empty());
    if (psf.empty()) {
        caption_->setText(found ? tr("No blur was found, so nothing is sharpened.") : QString());
        return;
    }
    picture_->setPixmap(pictureOfPsf(psf));
    const QString size = QString("%1×%2").arg(psf.width()).arg(psf.height());
    caption_->setText(tr("A blur of %1 pixels, shown in %2").arg(psf.deviation(), 0, 'g', 2).arg(size) +
                      (psf.depth() > 1 ? tr(", through %1 slices").arg(psf.depth()) : QString()));
    if (const QSignalBlocker quiet(width_); choice_->currentIndex() == Auto) {
        width_->setValue(std::round(10 * psf.deviation()) / 10);
    }
}

} // namespace patchlab::ui
