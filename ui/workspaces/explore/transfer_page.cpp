#include "ui/workspaces/explore/transfer_page.h"

#include "core/io/csv.h"
#include "core/workflow/transfer.h"
#include "ui/model/paths.h"
#include "ui/workspaces/captions.h"
#include "ui/workspaces/file_dialogs.h"

namespace patchlab::ui {

TransferPage::TransferPage(Workspace& workspace, const Shell& shell, std::function<Recipe()> recipe)
    : shell_(shell), recipe_(std::move(recipe)), table_(named(new HeatTable, "transferTable", {})),
      note_(noteLabel("transferNote",
                      tr("Does a dictionary generalise? Fill learns one on each picture, and tries it on all."))),
      export_(pushButton("transferExport", tr("Export…"), tr("Saves the table."))) {
    QPushButton* go =
        pushButton("transferFill", tr("Fill"),
                   tr("Learns on this image and on each sample, with the settings on the left and no added noise."));
    QPushButton* add = pushButton("transferAdd", tr("Add pictures…"), tr("Adds your own pictures to the table."));
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->addWidget(table_, 0, 0, 1, -1);
    for (int column = 0; QWidget * part : std::initializer_list<QWidget*>{note_, go, add, export_}) {
        grid->addWidget(part, 1, column++);
    }
    grid->setColumnStretch(0, 1);
    grid->setRowStretch(0, 1);
    export_->setEnabled(false);
    shell.activity.watch(jobs_);
    connect(go, &QPushButton::clicked, this, &TransferPage::fill);
    connect(&jobs_, &JobRunner::failed, this,
            [this] { added_.clear(); }); // Or a bad file would spoil every later table.
    connect(add, &QPushButton::clicked, this, [this] {
        askToOpenSeveral(this, tr("Add pictures"), {readableImagesFilter()}, [this](const QStringList& paths) {
            added_ << paths;
            fill();
        });
    });
    connect(export_, &QPushButton::clicked, this, [this, &workspace] {
        std::vector<CsvRow> rows{{"learned on"}};
        std::ranges::transform(names_, std::back_inserter(rows.front()), &QString::toStdString);
        for (int row = 0; const std::vector<double>& errors : errors_) {
            rows.push_back({names_.value(row++, "DCT").toStdString()});
            rows.back().insert(rows.back().end(), errors.begin(), errors.end());
        }
        workspace.offerToExport(tr("Export the table"), "transfer.csv", {"csv"},
                                [table = rowsToCsv(rows)](const QString&) { return QByteArray::fromStdString(table); });
    });
}

void TransferPage::fill() {
    const Source& source = shell_.document.source();
    QStringList paths;
    std::ranges::transform(findSamples(shell_.samples), std::back_inserter(paths), &QFileInfo::absoluteFilePath);
    paths << added_;
    paths.removeDuplicates();
    paths.removeAll(source.path);
    names_.clear();
    for (const QString& path : QStringList(source.picture ? 1 : 0, source.name) + paths) {
        names_ << QFileInfo(path).completeBaseName();
    }
    errors_.clear();
    table_->setLabels(names_ + QStringList(tr("DCT")), names_);
    const Recipe recipe = recipe_();
    note_->setText(
        tr("Learned on the row's picture, tried on the column's: the error with %1 a patch. The brightest is best.")
            .arg(atomCountText(recipe.learning.sparsity)));
    jobs_.start([this, own = source.picture, paths, recipe](const Job& job) {
        const Progress progress = job.progress(tr("Comparing"));
        std::vector<Image> pictures;
        if (own) {
            pictures.push_back(own->image());
        }
        std::ranges::transform(paths, std::back_inserter(pictures),
                               [](const QString& path) { return readImage(toPath(path)); });
        const auto show = [&](const std::vector<double>& row) {
            job.post([this, row] {
                errors_.push_back(row);
                showErrors();
            });
        };
        measureTransfer(pictures, recipe, show, progress);
    });
}

/// Pictures differ more than dictionaries do, so the colour compares an error with the least of its column.
void TransferPage::showErrors() {
    constexpr double darkAt = 1.5;
    for (int column = 0; column < names_.size(); ++column) {
        const double least =
            std::ranges::min(errors_, {}, [&](const std::vector<double>& row) { return row[column]; })[column];
        for (int row = 0; row < std::ssize(errors_); ++row) {
            const double error = errors_[row][column];
            table_->setCell(row, column, QString::number(error, 'f', 3),
                            error > least ? (darkAt - std::min(darkAt, error / least)) / (darkAt - 1) : 1);
        }
    }
    export_->setEnabled(true);
}

} // namespace patchlab::ui
