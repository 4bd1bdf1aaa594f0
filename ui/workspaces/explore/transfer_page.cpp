#include "ui/workspaces/explore/transfer_page.h"

#include "core/io/csv.h"
#include "ui/views/panel.h"
#include "ui/workspaces/captions.h"
#include "ui/workspaces/file_dialogs.h"

namespace patchlab::ui {

TransferPage::TransferPage(const Shell& shell, std::function<Recipe()> recipe)
    : shell_(shell), recipe_(std::move(recipe)),
      table_(named(new HeatTable({}, [this] { return csv(); }), "transferTable", {})),
      note_(noteLabel("transferNote",
                      tr("Does a dictionary generalise? Fill learns one on each picture, and tries it on all."))) {
    QPushButton* go =
        pushButton("transferFill", tr("Fill"),
                   tr("Learns on this image and on each sample, with the settings on the left and no added noise."));
    QPushButton* add = pushButton("transferAdd", tr("Add pictures…"), tr("Adds your own pictures to the table."));
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->addWidget(table_, 0, 0, 1, -1);
    for (int column = 0; QWidget * part : std::initializer_list<QWidget*>{note_, asTool(go), asTool(add)}) {
        grid->addWidget(part, 1, column++);
    }
    grid->setColumnStretch(0, 1);
    grid->setRowStretch(0, 1);
    shell.activity.watch(jobs_);
    connect(go, &QPushButton::clicked, this, [this] { fill(); });
    connect(&jobs_, &JobRunner::failed, this,
            [this] { added_.clear(); }); // Or a bad file would spoil every later table.
    connect(add, &QPushButton::clicked, this, [this] {
        askToOpenSeveral(this, tr("Add pictures"), {readableImagesFilter()}, [this](const QStringList& paths) {
            added_ << paths;
            fill();
        });
    });
}

std::string TransferPage::csv() const {
    std::vector<CsvRow> rows{{"learned on"}};
    std::ranges::transform(names_, std::back_inserter(rows.front()), &QString::toStdString);
    for (int row = 0; const std::vector<double>& errors : errors_) {
        rows.push_back({names_.value(row++, "DCT").toStdString()});
        rows.back().insert(rows.back().end(), errors.begin(), errors.end());
    }
    return rowsToCsv(rows);
}

Numbers TransferPage::numbers() const {
    Numbers all;
    for (int row = 0; row <= names_.size(); ++row) {
        for (int column = 0; column < names_.size(); ++column) {
            all[names_.value(row, "DCT") + " on " + names_[column]] =
                row < std::ssize(errors_) ? QString::number(errors_[row][column], 'f', 3) : unknownNumber();
        }
    }
    return all;
}

void TransferPage::fill(bool known) {
    const Source& source = shell_.document.source();
    const TransferQuestion question(source, shell_.samples, added_, recipe_());
    names_ = question.names;
    table_->setLabels(names_ + QStringList(tr("DCT")), names_);
    note_->setText(tr("Learned on the row's picture, tried on the column's, with %1 a patch. Colours compare within a "
                      "column: the brightest is the best for that picture.")
                       .arg(atomCountText(question.recipe.learning.sparsity)));
    table_->setAccessibleDescription(note_->text());
    errors_ = known ? shell_.results.transfers.find(question).value_or(TransferQuestion::Errors())
                    : TransferQuestion::Errors();
    if (!errors_.empty()) {
        jobs_.cancel();
        showErrors();
        return;
    }
    jobs_.start([this, own = source.picture, question](const Job& job) {
        const auto show = [&](const std::vector<double>& row) {
            job.post([this, row] {
                errors_.push_back(row);
                showErrors();
            });
        };
        job.post([this, question, errors = question.answer(own, show, job.progress(tr("Comparing")))] {
            shell_.results.transfers.store(question, errors);
        });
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
    emit changed();
}

} // namespace patchlab::ui
