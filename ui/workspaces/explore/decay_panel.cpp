#include "ui/workspaces/explore/decay_panel.h"

#include "ui/views/theme.h"
#include "ui/workspaces/captions.h"

#include <QTimer>

namespace patchlab::ui {
namespace {

bool isUnlearnedDct(const Run& run) {
    const LearningOptions& options = run.record.settings.recipe.learning;
    return options.iterations == 0 && options.start == decltype(options.start)(Start::Dct);
}

bool isShifted(const Run& run) {
    return run.record.settings.recipe.learning.learner == Learner::Convolutional;
}

/// Such as "43% (S = 3), 50% (DCT)", or the value alone if there is one curve.
QString valuesOf(const Plot& plot, const std::function<QString(const std::vector<double>&)>& text) {
    QStringList parts;
    for (const Curve& curve : plot.curves) {
        if (!curve.values.empty()) {
            parts << (plot.curves.size() == 1 ? text(curve.values)
                                              : QString("%1 (%2)").arg(text(curve.values), curve.name));
        }
    }
    return parts.join(", ");
}

QString decayReading(const Plot& plot, bool residual, const Recipe& recipe) {
    const QString what = recipe.window > 0 ? DecayPanel::tr("a signal") : DecayPanel::tr("a patch");
    int sparsity = recipe.learning.sparsity;
    if (!residual) {
        return DecayPanel::tr("A higher start is better. The best atom carries %2 of %1.")
            .arg(what)
            .arg(valuesOf(plot,
                          [](const std::vector<double>& values) { return QString::number(values.front(), 'f', 2); }));
    }
    for (const Curve& curve : plot.curves) {
        sparsity = std::min(sparsity, static_cast<int>(curve.values.size()));
    }
    return DecayPanel::tr("Lower is better. Left of %1 after %2: %3.")
        .arg(what, atomCountText(sparsity),
             valuesOf(plot, [=](const std::vector<double>& values) { return percentText(values.at(sparsity - 1)); }));
}

QString courseReading(const Plot& plot, DecayPanel::Quantity quantity) {
    const bool error = quantity <= DecayPanel::Quantity::ErrorBySeconds;
    const QString ends = valuesOf(
        plot, [=](const std::vector<double>& values) { return QString::number(values.back(), 'f', error ? 3 : 0); });
    return ends.isEmpty() ? ends
           : error        ? DecayPanel::tr("Lower is better. The error ends at %1.").arg(ends)
                          : DecayPanel::tr("Only an adaptive run changes this. It ends at %1.").arg(ends);
}

} // namespace

DecayPanel::DecayPanel(RunList& runs, Timeline& timeline, Moment& moment)
    : Panel({}), runs_(runs), timeline_(timeline), moment_(moment),
      quantity_(choiceBox("quantity",
                          {tr("Coefficient decay"), tr("Residual"), tr("Learning curve"),
                           tr("Learning curve in seconds"), tr("Atoms K"), tr("Sparsity S")},
                          tr("The decay is the mean size of a patch's largest, second largest… coefficient. The "
                             "residual is what remains of a patch after each atom, and the fairer way to compare. The "
                             "learning curve is the error with S atoms a patch after each iteration. K and S change "
                             "only in adaptive runs."))),
      logarithmic_(toggleButton("logarithmic", tr("Log"), tr("Uses a logarithmic vertical axis."))),
      view_(named(new PlotView({}), "decayPlot", {})), caveat_(noteLabel("caveat")) {
    addLeadingTool(quantity_);
    addTool(logarithmic_);
    offerAs("plot", tr("The plot"));
    view_->setMinimumHeight(230); // The words and the axis take some 100 of these.
    addContents(view_);
    addContents(caveat_, 0);
    connect(quantity_, &QComboBox::currentIndexChanged, this, &DecayPanel::refresh);
    connect(logarithmic_, &QToolButton::toggled, this, &DecayPanel::refresh);
    connect(&runs, &RunList::changed, this, &DecayPanel::refresh);
    connect(&moment, &Moment::changed, this, &DecayPanel::refresh);
    connect(&timeline, &Timeline::changed, this, &DecayPanel::placeMarker);
    auto* redraw = new QTimer(this); // Iterations arrive faster than a chart can be drawn.
    redraw->setSingleShot(true);
    redraw->callOnTimeout(this, &DecayPanel::refresh);
    connect(&runs, &RunList::iterated, this, [this, redraw] {
        if (quantity() > Quantity::Residuals && !redraw->isActive()) {
            redraw->start(150);
        }
    });
    connect(&runs, &RunList::started, this, [this] {
        if (runs_.selected()->record.settings.recipe.learning.adaptive && quantity() <= Quantity::Residuals) {
            choose(Quantity::AtomCount);
        }
        if (isShifted(*runs_.selected()) && quantity() <= Quantity::Residuals) {
            choose(Quantity::ErrorByIteration);
        }
    });
    refresh();
}

void DecayPanel::note(ExploreScene& scene) const {
    scene.plot = quantity();
    scene.logarithmic = logarithmic_->isChecked();
}

void DecayPanel::stage(const ExploreScene& scene) {
    choose(scene.plot);
    logarithmic_->setChecked(scene.logarithmic);
}

Plot DecayPanel::coursePlot() const {
    const bool timed = quantity() == Quantity::ErrorBySeconds;
    const bool error = timed || quantity() == Quantity::ErrorByIteration;
    const bool sparsity = quantity() == Quantity::Sparsity;
    Plot plot{.xLabel = timed ? tr("seconds") : tr("iteration"),
              .yLabel = error ? tr("error") : (sparsity ? "S" : "K"),
              .firstX = 0,
              .fromZero = !error};
    for (const Run& run : runs_.runs()) {
        const RunRecord& record = run.record;
        Curve& curve = plot.curves.emplace_back(Curve{run.title(), seriesColour(run.colour)});
        for (int iteration = 0; !error && !record.history.empty() && iteration <= record.history.latest().iteration;
             ++iteration) {
            const Iterate& iterate = record.history.at(iteration);
            curve.values.push_back(sparsity ? iterate.sparsity : iterate.dictionary.atomCount());
        }
        for (const CurvePoint& point : std::span(record.curve).first(error ? record.curve.size() : 0)) {
            curve.values.push_back(point.error);
            curve.xs.insert(curve.xs.end(), timed ? 1 : 0, point.seconds);
        }
    }
    plot.reading = courseReading(plot, quantity());
    return plot;
}

Plot DecayPanel::decayPlot(QStringList& notes) const {
    const bool residual = quantity() == Quantity::Residuals;
    const auto values = residual ? &Decay::residuals : &Decay::coefficients;
    Plot plot{.xLabel = residual ? tr("atoms used") : tr("rank"),
              .yLabel = residual ? tr("‖r‖ / ‖y‖") : tr("|x| / ‖y‖")};
    const Measurements* reference = nullptr;
    for (const Run& run : runs_.runs()) {
        if (const Decay* decay = moment_.decayOf(run)) {
            plot.curves.push_back({run.title(), seriesColour(run.colour), decay->*values});
            reference = reference == nullptr || &run == runs_.selected() ? &*run.record.measurements : reference;
        }
    }
    if (reference != nullptr) {
        // A run that stayed at the DCT is the fairer reference, as it has as many atoms.
        if (std::ranges::none_of(runs_.runs(), isUnlearnedDct)) {
            plot.curves.push_back({tr("DCT"), {}, reference->dctDecay.*values, true});
        }
        plot.reading = decayReading(plot, residual, runs_.selected()->record.settings.recipe);
        if (std::ranges::any_of(runs_.runs(), isShifted)) {
            notes << tr("OMP does not shift convolutional atoms. The learning curve does.");
        }
        if (!residual && reference->decay.coefficientsInflated()) {
            notes << tr("Condition number %1: nearly dependent atoms need huge coefficients that cancel. Compare the "
                        "residuals instead.")
                         .arg(reference->conditionNumber, 0, 'g', 5);
        }
    }
    return plot;
}

void DecayPanel::refresh() {
    QStringList notes;
    Plot plot = quantity() <= Quantity::Residuals ? decayPlot(notes) : coursePlot();
    plot.title = quantity_->currentText();
    view_->setPlaceholder(runs_.jobs().busy() || moment_.busy() ||
                                  (runs_.selected() != nullptr && runs_.selected()->result)
                              ? tr("Working…")
                              : tr("Press Run to see how few atoms are needed."));
    plot.logarithmic = logarithmic_->isChecked();
    for (const Run& run : runs_.runs()) {
        if (run.record.settings.addedSigma > 0 && quantity() < Quantity::AtomCount && !plot.curves.empty()) {
            const bool noisy = run.record.measurements && run.record.measurements->onNoisyImage;
            notes << (noisy ? tr("%1 was measured on the noisy image.").arg(run.name()) : QString());
            plot.title = noisy ? plot.title : tr("%1, clean image").arg(quantity_->currentText());
        }
    }
    setBareTitle(plot.title);
    if (plot.title != quantity_->currentText() && !plot.reading.isEmpty()) {
        plot.reading = tr("%1, in the clean image.").arg(plot.reading.chopped(1));
    }
    notes.removeAll({});
    notes.removeDuplicates();
    caveat_->setText(notes.join(' '));
    caveat_->setVisible(!notes.isEmpty());
    view_->setPlot(std::move(plot));
    placeMarker();
}

void DecayPanel::placeMarker() {
    const bool marked = quantity() > Quantity::Residuals && quantity() != Quantity::ErrorBySeconds;
    view_->setMarker(marked ? std::optional<double>(timeline_.position()) : std::nullopt);
}

} // namespace patchlab::ui
