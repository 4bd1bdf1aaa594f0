#include "ui/workspaces/theory/path_plots.h"

#include "core/sparse/mosaic.h"
#include "ui/views/ball_view.h"
#include "ui/views/mosaic.h"
#include "ui/views/theme.h"
#include "ui/workspaces/captions.h"

namespace patchlab::ui {
namespace {

/// Invalid for an atom that enters late.
QColor colourOfAtom(const PatchPath& path, int atom) {
    constexpr int coloured = 5;
    const auto place =
        std::ranges::find(path.lassoTraces(), atom, &PatchPath::Trace::atom) - path.lassoTraces().begin();
    return place < std::min<std::ptrdiff_t>(coloured, std::ssize(path.lassoTraces()))
               ? seriesColour(static_cast<int>(place))
               : QColor();
}

/// The coloured curves come last, and so lie on top.
std::vector<Curve> curvesOf(const PatchPath& path, const std::vector<PatchPath::Trace>& traces) {
    std::vector<Curve> curves;
    curves.reserve(traces.size());
    for (const auto& [atom, values] : traces) {
        curves.push_back(
            {.colour = colourOfAtom(path, atom), .values = values, .thin = !colourOfAtom(path, atom).isValid()});
    }
    std::ranges::stable_partition(curves, &Curve::thin);
    return curves;
}

QImage framedAtom(const PatchPath& path, int atom) {
    constexpr int zoom = 2;
    QImage framed(QSize(2, 2) + zoom * QSize(PathScene::side, PathScene::side), QImage::Format_RGB32);
    const QColor colour = colourOfAtom(path, atom);
    framed.fill(colour.isValid() ? colour : Qt::gray);
    QPainter(&framed).drawImage(framed.rect().adjusted(1, 1, -1, -1),
                                atomImage(atomGreyLevels(path.dictionary(), atom), false));
    return framed;
}

} // namespace

Plot thresholdPlot(const PatchPath& path, double threshold) {
    const std::vector<double> bends{-1, -threshold, -threshold, threshold, threshold, 1};
    Curve hard{QObject::tr("hard"), seriesColour(0), {-1, -threshold, 0, 0, threshold, 1}, false, bends};
    Curve soft{QObject::tr("soft"), seriesColour(1), {threshold - 1, 0, 0, 0, 0, 1 - threshold}, false, bends};
    for (const auto& [curve, shrinkage] :
         {std::pair(&hard, PatchPath::Shrinkage::Hard), {&soft, PatchPath::Shrinkage::Soft}}) {
        for (const double product : path.cosines()) {
            curve->dots << QPointF(product, PatchPath::shrunk(product, threshold, shrinkage));
        }
    }
    return {.title = QObject::tr("Thresholding"),
            .xLabel = QObject::tr("inner product with the patch"),
            .yLabel = QObject::tr("coefficient"),
            .firstX = -1,
            .curves = {hard, soft},
            .fromZero = false,
            .reading = QObject::tr("Each dot is one of the 64 cosines.")};
}

Plot lassoPlot(const PatchPath& path) {
    std::vector<Curve> curves = curvesOf(path, path.lassoTraces());
    for (Curve& curve : curves) {
        curve.xs.assign(path.penalties().rbegin(), path.penalties().rend());
        std::ranges::reverse(curve.values);
        curve.xs.push_back(1); // No inner product is larger, and the slider ends there.
        curve.values.push_back(0);
    }
    return {.title = QObject::tr("The LASSO path"),
            .xLabel = "λ",
            .yLabel = QObject::tr("coefficient"),
            .firstX = 0,
            .curves = curves,
            .fromZero = false,
            .reading = QObject::tr("Each curve is an atom. Below are the sum and its first atoms.")};
}

Plot pursuitPlot(const PatchPath& path, int steps) {
    const auto shown = static_cast<std::size_t>(steps / 10 + 1) * 10;
    std::vector<PatchPath::Trace> traces = path.pursuitTraces();
    traces.resize(std::min(traces.size(), shown));
    for (PatchPath::Trace& trace : traces) {
        trace.values.resize(std::min(trace.values.size(), shown + 1));
    }
    return {.title = QObject::tr("OMP's steps"),
            .xLabel = QObject::tr("step"),
            .yLabel = QObject::tr("coefficient"),
            .firstX = 0,
            .curves = curvesOf(path, traces),
            .fromZero = false,
            .reading = QObject::tr("Each step adds an atom, at its full size.")};
}

std::vector<TilesView::Tile> fitTiles(const PatchPath& path, const std::vector<std::pair<QString, PatchFit>>& fits) {
    const auto [darkest, brightest] = std::ranges::minmax(path.patch());
    const auto pictureOf = [extent = std::max(-darkest, brightest)](const std::vector<float>& values) {
        return atomImage(signedGreyLevels(values, extent), false);
    };
    std::vector<TilesView::Tile> tiles{{pictureOf(path.patch()), QObject::tr("patch")}};
    for (const auto& [name, fit] : fits) {
        tiles.push_back({pictureOf(fit.approximation), QObject::tr("%1\n%2 left").arg(name, percentText(fit.error))});
    }
    return tiles;
}

std::vector<TilesView::Tile> codeTiles(const PatchPath& path, const PatchFit& fit) {
    constexpr std::size_t places = 5; // Always as many, so that none moves with the slider.
    std::vector<TilesView::Tile> tiles = fitTiles(path, {{atomCountText(static_cast<int>(fit.atoms.size())), fit}});
    for (std::size_t index = 0; index < fit.atoms.size() && tiles.size() < places; ++index) {
        tiles.push_back({framedAtom(path, fit.atoms[index]), coordinateText(fit.coefficients[index])});
    }
    tiles.resize(places);
    return tiles;
}

} // namespace patchlab::ui
