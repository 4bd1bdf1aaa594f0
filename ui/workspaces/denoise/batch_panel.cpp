#include "ui/workspaces/denoise/batch_panel.h"

#include "ui/model/paths.h"
#include "ui/workspaces/file_dialogs.h"
#include "ui/workspaces/parameter_controls.h"

#include <QDir>
#include <QHeaderView>
#include <QSettings>
#include <QTreeView>

namespace patchlab::ui {

BatchPanel::BatchPanel(Document& document, const DenoiseSettings& settings, const DenoiseOutput& output)
    : Panel(tr("Batch")), settings_(settings), queue_(document),
      format_(choiceBox("batchFormat", {tr("Same format"), "PNG", "TIF", "JPG"}, tr("The format of the results."))),
      recursive_(checkBox("recursive", tr("Subfolders"), tr("Also denoises the folders inside the added folders."))),
      oneDictionary_(checkBox("oneDictionary", tr("One dictionary"), helpFor("one-dictionary"))),
      redo_(checkBox("redoBatch", tr("Redo"),
                     tr("Replaces results that are already there. An input is never replaced."))),
      start_(pushButton(
          "startBatch", tr("Start…"),
          tr("Asks for a folder and denoises every file into it, each as it is set when its turn comes. Results "
             "that are already there are skipped, unless Redo is ticked."))),
      summary_(noteLabel("batchSummary")) {
    QPushButton* addFiles = pushButton("addFiles", tr("Add files…"), tr("You can also drop files on the window."));
    QPushButton* addFolder = pushButton("addFolder", tr("Add folder…"), tr("Adds every image in a folder."));
    QPushButton* clear = pushButton("clearBatch", tr("Clear"), tr("Stops the batch and empties the list."));
    for (QWidget* tool : {addFiles, addFolder, clear}) {
        addLeadingTool(tool);
    }
    for (QWidget* tool : std::initializer_list<QWidget*>{recursive_, oneDictionary_, redo_, format_, start_}) {
        addTool(tool);
    }
    auto* table = named(new QTreeView, "batchTable", {});
    table->setModel(&queue_);
    table->setRootIsDecorated(false);
    table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table->setFrameShape(QFrame::NoFrame);
    table->header()->resizeSection(BatchQueue::File, 16 * fontMetrics().height());
    table->header()->resizeSection(BatchQueue::Status, 8 * fontMetrics().height());
    table->header()->setStretchLastSection(false);
    table->header()->setSectionResizeMode(BatchQueue::Details, QHeaderView::ResizeToContents);
    table->header()->setResizeContentsPrecision(0); // The rows in view.
    addContents(table);
    addContents(summary_, 0);

    connect(addFiles, &QPushButton::clicked, this, [this] {
        askToOpenSeveral(this, tr("Add files"), {readableImagesFilter()},
                         [this](const QStringList& paths) { queue_.add(paths); });
    });
    connect(addFolder, &QPushButton::clicked, this,
            [this] { askForFolder(this, tr("Add a folder"), [this](const QString& path) { queue_.add({path}); }); });
    recursive_->setChecked(queue_.recursive());
    connect(recursive_, &QCheckBox::toggled, &queue_, &BatchQueue::setRecursive);
    connect(clear, &QPushButton::clicked, &queue_, &BatchQueue::clear);
    connect(start_, &QPushButton::clicked, this, [this, &output] {
        const QDir originals = queue_.firstFolder();
        const bool apart = QSettings().contains("outputFolder") && QDir(output.folder()) != originals;
        askForFolder(
            this, tr("Folder for the results"), [this](const QString& folder) { start(folder); },
            apart ? output.folder() : originals.filePath(tr("denoised")));
    });
    connect(table, &QTreeView::activated, this,
            [this](const QModelIndex& index) { emit fileChosen(queue_.pathAt(index.row())); });
    connect(&queue_, &BatchQueue::modelReset, this, &BatchPanel::refresh);
    connect(&queue_, &BatchQueue::dataChanged, this, &BatchPanel::refresh);
    for (const JobRunner* jobs : {&queue_.jobs(), &queue_.listing()}) {
        connect(jobs, &JobRunner::statusChanged, this, &BatchPanel::refresh);
    }
    connect(&queue_.jobs(), &JobRunner::ended, table->viewport(), qOverload<>(&QWidget::update));
    refresh();
}

void BatchPanel::start(const QString& folder) {
    DenoiseOutput::rememberFolder(folder);
    Settings options = settings_.settings();
    options.save.overwrite = redo_->isChecked();
    options.oneDictionary = oneDictionary_->isChecked();
    queue_.start({.output = toPath(folder) / "",
                  .format = format_->currentIndex() == 0 ? "" : format_->currentText().toLower().toStdString(),
                  .recursive = recursive_->isChecked(),
                  .overwrite = redo_->isChecked(),
                  .suffix = toPath(settings_.suffix()).string()},
                 options);
}

void BatchPanel::refresh() {
    start_->setEnabled(!queue_.empty() && !queue_.jobs().busy());
    QStringList parts{queue_.summary(), queue_.jobs().busy() ? queue_.jobs().status().timeLeft : QString()};
    parts.removeAll(QString());
    summary_->setText(!parts.isEmpty()        ? parts.join("; ")
                      : queue_.rowCount() > 0 ? tr("Double-click a file to try the settings on it.")
                                              : tr("Drop files or folders here."));
}

} // namespace patchlab::ui
