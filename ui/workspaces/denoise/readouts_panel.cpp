#include "ui/workspaces/denoise/readouts_panel.h"

#include "core/image/readouts.h"
#include "core/noise/portraits.h"
#include "core/workflow/noise_profile.h"
#include "ui/views/theme.h"
#include "ui/workspaces/file_dialogs.h"

namespace patchlab::ui {

ReadoutsPanel::ReadoutsPanel(const Shell& shell, const Denoiser& denoiser)
    : Panel({}), shell_(shell), denoiser_(denoiser),
      choice_(choiceBox("readout",
                        {tr("Noise by brightness"), tr("Noise spectrum"), tr("Noise by place and direction"),
                         tr("Stripes"), tr("Histogram"), tr("Along a line")},
                        tr("What is plotted."))),
      contrast_(new QWidget),
      black_(named(new NumberBox, "blackPoint", tr("The value shown as black. Saved files do not change."))),
      white_(named(new NumberBox, "whitePoint", tr("The value shown as white. Saved files do not change."))),
      draw_(toolButton("drawLine", tr("Draw the line"), tr("Then drag across the picture."))),
      saveProfile_(toolButton("saveProfile", tr("Save as a profile…"),
                              tr("For other pictures from the same camera and settings."))),
      view_(named(new PlotView(tr("Nothing to plot yet.")), "readoutPlot", {})),
      maps_(named(new TilesView(tr("Nothing to draw yet.")), "noiseMaps", {})) {
    QToolButton* automatic =
        toolButton("autoContrast", tr("Auto"), tr("From this picture's darkest values to its brightest."));
    auto* row = new QHBoxLayout(contrast_);
    row->setContentsMargins(0, 0, 0, 0);
    for (QWidget* part :
         std::initializer_list<QWidget*>{plainLabel(tr("Black")), black_, plainLabel(tr("White")), white_, automatic}) {
        row->addWidget(part);
    }
    addLeadingTool(choice_);
    for (QWidget* tool : std::initializer_list<QWidget*>{contrast_, draw_, saveProfile_}) {
        addTool(tool);
    }
    addContents(view_);
    addContents(maps_);
    maps_->hide();
    for (NumberBox* box : {black_, white_}) {
        box->setMinimum(-box->maximum());
        box->setMinimumWidth(fontMetrics().horizontalAdvance("00000000000"));
        connect(box, &QDoubleSpinBox::valueChanged, this, [this] {
            shell_.document.setContrast({static_cast<float>(black_->value()), static_cast<float>(white_->value())});
        });
    }
    connect(automatic, &QToolButton::clicked, &shell.document, &Document::fitContrast);
    connect(draw_, &QToolButton::clicked, this, &ReadoutsPanel::askForLine);
    connect(saveProfile_, &QToolButton::clicked, this, [this] {
        askToSave(this, tr("Save the noise profile"), "noise.json", {tr("Noise profiles (*.json)")},
                  [this, model = denoiser_.findings()->model](const QString& path) {
                      shell_.saver.save(path, [model](const std::filesystem::path& file, const Progress&) {
                          writeNoiseProfile(model, file, true);
                          return Warnings();
                      });
                  });
    });
    connect(choice_, &QComboBox::currentIndexChanged, this, &ReadoutsPanel::refresh);
    connect(&denoiser, &Denoiser::changed, this, &ReadoutsPanel::refresh);
    connect(&shell.document, &Document::displayChanged, this, &ReadoutsPanel::refresh);
}

void ReadoutsPanel::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void ReadoutsPanel::hideEvent(QHideEvent* /*event*/) {
    emit lineChanged({});
}

void ReadoutsPanel::askForLine() {
    emit told(tr("Drag a line across the picture."));
    shell_.viewport.askFor(Viewport::Shape::Line, [this](const QLine& drag) {
        line_ = drag;
        refresh();
    });
}

void ReadoutsPanel::refresh() {
    if (!isVisible()) {
        return;
    }
    const int readout = choice_->currentIndex();
    const bool hasImage = shell_.document.hasImage();
    contrast_->setVisible(readout == Histogram && hasImage);
    view_->setVisible(readout != Maps);
    maps_->setVisible(readout == Maps);
    draw_->setVisible(readout == AlongLine);
    saveProfile_->setVisible(readout < Histogram && denoiser_.findings());
    emit lineChanged(readout == AlongLine ? line_ : QLine());
    if (hasImage) {
        const std::array quiet{QSignalBlocker(black_), QSignalBlocker(white_)};
        black_->setValue(shell_.document.displayRanges().front().black);
        white_->setValue(shell_.document.displayRanges().front().white);
        if (readout == Maps) {
            maps_->setTiles(noiseMaps());
        } else {
            view_->setPlot(readout == Stripes    ? stripesPlot()
                           : readout < Histogram ? noisePlot(readout == Spectrum)
                                                 : picturePlot(readout == Histogram));
        }
    }
}

QString ReadoutsPanel::aboveOffset(const QString& label) const {
    const double offset = shell_.document.input().picture->image().info().offset;
    return offset == 0 ? label : tr("%1 above %2").arg(label).arg(offset, 0, 'g', QLocale::FloatingPointShortest);
}

Plot ReadoutsPanel::noisePlot(bool spectrum) const {
    Plot plot{.xLabel = spectrum ? tr("cycles per pixel") : aboveOffset(tr("brightness")),
              .yLabel = spectrum ? tr("against white noise") : tr("σ"),
              .reading = spectrum ? tr("A flat line is white noise. Higher on the left, it is coarse.")
                                  : tr("How strong the noise is at each brightness.")};
    if (!denoiser_.findings()) {
        return plot;
    }
    const NoiseModel& model = denoiser_.findings()->model;
    const Source& source = shell_.document.source();
    const DisplayRanges ranges = source.raw ? fullRanges(*source.raw) : source.stretchedRanges;
    const QStringList names = !model.colour ? QStringList()
                              : spectrum    ? QStringList{tr("Brightness"), tr("Red–blue"), tr("Green–magenta")}
                                            : QStringList{tr("Red"), tr("Green"), tr("Blue")};
    constexpr std::array<QRgb, 3> primaries{0xd55e00, 0x009e73, 0x0072b2};
    for (int index = 0; const ChannelNoise& channel : model.channels) {
        Curve curve{names.value(index, model.channels.size() > 1 ? tr("Channel %1").arg(index + 1) : QString()),
                    index < names.size() && !spectrum ? QColor(primaries.at(index)) : seriesColour(index)};
        if (spectrum) {
            curve.xs.assign(noiseFrequencies.begin(), noiseFrequencies.end());
            curve.values.assign(channel.spectrum.begin(), channel.spectrum.end());
            std::ranges::transform(curve.xs, curve.values, std::back_inserter(curve.dots),
                                   [](double x, double y) { return QPointF(x, y); });
        } else {
            curve.xs = evenLevels(ranges.at(std::min<std::size_t>(index, ranges.size() - 1)));
            std::ranges::transform(curve.xs, std::back_inserter(curve.values),
                                   [&](double level) { return sigmaAt(channel, level); });
            std::ranges::transform(channel.curve, std::back_inserter(curve.dots),
                                   [](const NoisePoint& point) { return QPointF(point.level, point.sigma); });
        }
        if (denoiser_.options().sigma || denoiser_.options().camera) {
            curve.dots.clear(); // Nothing was measured.
        }
        plot.firstX = index++ == 0 ? curve.xs.front() : std::min(plot.firstX, curve.xs.front());
        plot.curves.push_back(std::move(curve));
    }
    return plot;
}

std::vector<TilesView::Tile> ReadoutsPanel::noiseMaps() const {
    if (!denoiser_.findings()) {
        return {};
    }
    constexpr int side = 64;
    const ChannelNoise noise = denoiser_.findings()->model.channels.front();
    const Image& image = shell_.document.source().picture->image();
    const auto upright = [&](const NoiseMap& map) {
        return heatMap(map.values(), map.columns())
            .transformed(uprightTransform({map.columns(), map.rows()}, image.info().orientation));
    };
    const NoiseMap field = fieldPortrait(noise, side);
    return {{upright(field), noise.field.empty()
                                 ? tr("By place\nthe same everywhere")
                                 : tr("By place\n%1 to 100%").arg(qRound(100 * std::ranges::min(field.values())))},
            {upright(spectrumPortrait(noise, side)), tr("By frequency\ncoarse in the middle")}};
}

Plot ReadoutsPanel::stripesPlot() const {
    Plot plot{.xLabel = tr("no stripes were found"), .yLabel = tr("offset"), .firstX = 0, .fromZero = false};
    const std::optional<Findings> found = denoiser_.findings();
    for (int index = 0; found && index < 2; ++index) {
        const ChannelNoise& noise = found->model.channels.front();
        if (const std::vector<double>& offsets = index == 0 ? noise.rowStripes : noise.columnStripes;
            !offsets.empty()) {
            plot.curves.push_back({index == 0 ? tr("Rows") : tr("Columns"), seriesColour(index), offsets});
            plot.xLabel = tr("line, as stored");
            plot.reading = tr("What was taken from each line.");
        }
    }
    return plot;
}

Plot ReadoutsPanel::picturePlot(bool histogram) const {
    const DisplayRange range = shell_.document.displayRanges().front();
    Plot plot{.xLabel = histogram ? aboveOffset(tr("value")) : tr("pixels along the line"),
              .yLabel = histogram ? tr("% of pixels") : tr("value"),
              .firstX = histogram ? range.black : 0,
              .fromZero = histogram,
              .reading = histogram ? tr("Denoising narrows the peaks, and should not move them.")
                                   : tr("The denoised line should run through the middle of the noisy one.")};
    const auto add = [&](const QString& name, const QColor& colour, const Picture& picture) {
        if (picture && histogram) {
            plot.curves.push_back({.name = name,
                                   .colour = colour,
                                   .values = histogramOf(picture->image(), range),
                                   .xs = evenLevels(range)});
        } else if (picture && !line_.isNull()) {
            plot.curves.push_back(
                {name, colour, valuesAlong(picture->image(), {line_.x1(), line_.y1()}, {line_.x2(), line_.y2()})});
        }
    };
    add(tr("Before"), {}, shell_.document.input().picture);
    add(tr("Denoised"), seriesColour(0), denoiser_.whole().denoised);
    return plot;
}

} // namespace patchlab::ui
