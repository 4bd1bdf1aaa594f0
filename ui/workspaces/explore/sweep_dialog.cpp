#include "ui/workspaces/explore/sweep_dialog.h"

#include "ui/views/figure.h"
#include "ui/views/theme.h"

namespace patchlab::ui {

SweepDialog::SweepDialog(Workspace& workspace, const Shell& shell, std::function<RunSettings()> base)
    : QDialog(&workspace), document_(shell.document), base_(std::move(base)),
      parameter_(choiceBox("sweepParameter", {}, tr("The setting to vary. The others are those of Explore."))),
      values_(named(new QLineEdit, "sweepValues", tr("The values to try, with commas between them."))),
      seeds_(countBox("sweepSeeds", 1, 50, tr("Runs for each value. The band shows the lowest and the highest."))),
      export_(pushButton("sweepExport", tr("Export…"), tr("Saves the plots, or a table of all runs."))),
      note_(noteLabel("sweepNote")) {
    setWindowTitle(tr("Sweep"));
    QPushButton* go = primaryButton("sweepRun", tr("Sweep"), tr("Learns once for each value and seed."));
    auto* controls = new QHBoxLayout;
    for (QWidget* part : std::initializer_list<QWidget*>{plainLabel(tr("Vary")), parameter_, plainLabel(tr("over")),
                                                         values_, plainLabel(tr("Seeds")), seeds_, go, export_}) {
        controls->addWidget(part);
    }
    auto* plots = new QHBoxLayout;
    for (int index = 0; const QString& title : {tr("Error"), tr("PSNR"), tr("Time")}) {
        plots_.at(index) = named(new PlotView(title), QString("sweepPlot%1").arg(index), {});
        plots->addWidget(plots_.at(index++));
    }
    auto* column = new QVBoxLayout(this);
    column->addLayout(controls);
    column->addLayout(plots, 1);
    column->addWidget(note_);
    resize(980, 400);

    connect(parameter_, &QComboBox::currentIndexChanged, this,
            [this](int index) { values_->setText(QString::fromUtf8(sweepParameters()[index].example)); });
    for (const SweepParameter& parameter : sweepParameters()) {
        parameter_->addItem(QString::fromUtf8(parameter.name));
    }
    seeds_->setValue(sweep_.seeds);
    shell.activity.watch(jobs_);
    connect(go, &QPushButton::clicked, this, &SweepDialog::start);
    connect(&jobs_, &JobRunner::failed, note_, &QLabel::setText);
    connect(this, &QDialog::finished, &jobs_, &JobRunner::cancel);
    connect(export_, &QPushButton::clicked, this, [this, &workspace] {
        std::vector<Figure> shown;
        std::ranges::transform(plots_, std::back_inserter(shown),
                               [](const PlotView* view) { return figureOf(view->plot()); });
        workspace.offerToExport(
            tr("Export the sweep"), workspace.suggestedName("sweep", "pdf"), {"pdf", "svg", "png", "csv"},
            [shown, table = sweepCsv(sweep_, points_)](const QString& format) {
                return format == "csv" ? QByteArray::fromStdString(table) : exportFigures(shown, format);
            });
    });
    showPoints();
}

void SweepDialog::start() {
    if (!document_.hasImage()) {
        note_->setText(tr("Open an image first."));
        return;
    }
    sweep_ = {base_(), parameter_->currentText().toStdString(), splitValues(values_->text().toStdString()),
              seeds_->value()};
    sweep_.base.mask = document_.input().mask;
    points_.clear();
    showPoints();
    const bool noisy = sweep_.base.damaged() || sweep_.parameter == "sigma";
    note_->setText(tr("%1. The error is that of %2 atoms a patch on the clean image, and the PSNR that of %3.")
                       .arg(document_.source().name, QString::number(sweep_.base.recipe.learning.sparsity),
                            noisy ? tr("the denoised image") : tr("the image rebuilt from so many")));
    jobs_.start([this, sweep = sweep_, clean = document_.source().picture](const Job& job) {
        const auto show = [&](const SweepPoint& point) {
            job.post([this, point] {
                points_.push_back(point);
                showPoints();
            });
        };
        runSweep(clean->image(), sweep, show, job.progress(tr("Sweeping")));
    });
}

void SweepDialog::showPoints() {
    QStringList ticks;
    std::ranges::transform(sweep_.values, std::back_inserter(ticks), QString::fromStdString);
    for (int index = 0;
         const auto& [figure, title, label] : {std::tuple(&SweepPoint::error, tr("Error"), tr("‖Y − ΨX‖ / ‖Y‖")),
                                               {&SweepPoint::psnr, tr("PSNR"), tr("PSNR in dB")},
                                               {&SweepPoint::seconds, tr("Time"), tr("seconds of learning")}}) {
        Plot plot{.title = title,
                  .xLabel = QString::fromStdString(sweep_.parameter),
                  .yLabel = label,
                  .ticks = ticks,
                  .fromZero = figure == &SweepPoint::seconds};
        if (const Spread spread = spreadOf(sweep_, points_, figure); !points_.empty()) {
            plot.curves = {
                {.colour = seriesColour(0), .values = spread.mean, .lowest = spread.lowest, .highest = spread.highest}};
            plot.reading = figure == &SweepPoint::psnr ? tr("Higher is better.") : tr("Lower is better.");
        }
        plots_.at(index++)->setPlot(plot);
    }
    export_->setEnabled(!points_.empty());
}

} // namespace patchlab::ui
