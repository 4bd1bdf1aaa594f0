#include "ui/workspaces/explore/signal_panel.h"

#include "core/sparse/mosaic.h"
#include "ui/views/mosaic.h"
#include "ui/views/theme.h"

namespace patchlab::ui {

SignalPanel::SignalPanel(Document& document, RunList& runs, Inspector& inspector, Moment& moment)
    : Panel(tr("Signals")), document_(document), runs_(runs), inspector_(inspector), moment_(moment),
      row_(countBox("signalRow", 1, 1, tr("The row of the file that is shown, counted from 1."))),
      place_(sliderOf("signalPlace", 0, 0, tr("Moves along the recording. The signal at the line is built below."))),
      asPictures_(toggleButton("asPictures", tr("As pictures"),
                               tr("Draws each signal and atom as a square picture, row by row."))),
      curves_(named(new PlotView({}), "signalPlot", {})), pictures_(named(new TilesView({}), "signalPictures", {})) {
    offerAs("signals", tr("The signals"));
    row_->setPrefix(tr("Row "));
    addControl(row_);
    addTool(asPictures_);
    addContents(curves_);
    addContents(pictures_);
    addContents(place_, 0);
    const auto choose = [this] { inspector_.choosePixel({place_->value() + signalLength() / 2, row_->value() - 1}); };
    connect(row_, &QSpinBox::valueChanged, this, choose);
    connect(place_, &QSlider::valueChanged, this, choose);
    connect(asPictures_, &QToolButton::toggled, &inspector, &Inspector::setAsPictures);
    connect(&inspector, &Inspector::changed, this, &SignalPanel::refresh);
    connect(&moment, &Moment::changed, this, &SignalPanel::refresh);
    connect(&runs, &RunList::changed, this, &SignalPanel::refresh);
}

int SignalPanel::signalLength() const {
    return runs_.selected() != nullptr ? runs_.selected()->record.settings.recipe.window : document_.source().window;
}

QPoint SignalPanel::start() const {
    const Image& rows = document_.source().picture->image();
    const QPoint pixel = inspector_.pixel().value_or(QPoint());
    return {std::max(0, std::min(pixel.x() - signalLength() / 2, rows.width() - signalLength())),
            std::clamp(pixel.y(), 0, rows.height() - 1)};
}

void SignalPanel::refresh() {
    if (!inspector_.ofSignals()) {
        return;
    }
    constexpr int windowsShown = 12;
    const Image& rows = document_.source().picture->image();
    const QPoint at = start();
    const bool recording = signalLength() < rows.width();
    const bool curves = inspector_.curves(signalLength());
    const std::array quiet{QSignalBlocker(row_), QSignalBlocker(place_)};
    row_->setMaximum(rows.height());
    row_->setValue(at.y() + 1);
    row_->setVisible(rows.height() > 1);
    place_->setMaximum(rows.width() - signalLength());
    place_->setPageStep(signalLength());
    place_->setValue(at.x());
    place_->setVisible(recording);
    asPictures_->setEnabled(qPow(qRound(qSqrt(signalLength())), 2) == signalLength());
    curves_->setVisible(curves);
    pictures_->setVisible(!curves);

    const int length = curves ? std::min(rows.width(), windowsShown * signalLength()) : signalLength();
    const Region shown{std::clamp(at.x() - (length - signalLength()) / 2, 0, rows.width() - length), at.y(), length, 1};
    Plot plot{.title = tr("Row %1").arg(at.y() + 1),
              .xLabel = tr("sample"),
              .yLabel = tr("value"),
              .firstX = 1.0 * shown.x,
              .fromZero = false};
    std::vector<TilesView::Tile> tiles;
    const Image own = rows.cropped(shown);
    const auto [least, most] = std::ranges::minmax(own.samples());
    const float extent = std::max(-least, most);
    const auto add = [&](const QString& name, const QColor& colour, const Image& all) {
        const Image part = all.cropped(shown);
        plot.curves.push_back({name, colour, {part.samples().begin(), part.samples().end()}});
        if (!curves) {
            tiles.push_back({atomImage(signedGreyLevels(part.samples(), extent), false), name});
        }
    };
    add(recording ? tr("Recording") : tr("Signal"), {}, rows);
    if (const Run* run = runs_.selected(); run != nullptr && moment_.resultOf(*run) != nullptr) {
        add(tr("Rebuilt, S = %1").arg(run->record.settings.recipe.learning.sparsity), seriesColour(run->colour),
            moment_.resultOf(*run)->denoised->image());
    }
    curves_->setPlot(std::move(plot));
    curves_->setMarker(recording ? std::optional(at.x() + signalLength() / 2.0) : std::nullopt);
    pictures_->setTiles(std::move(tiles));
}

} // namespace patchlab::ui
