#include "tests/support/window_driver.h"

#include "ui/views/image_view.h"
#include "ui/views/mosaic_view.h"
#include "ui/workspaces/theory/theory_workspace.h"

#include <QAbstractSpinBox>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMimeData>
#include <QSettings>

namespace patchlab::fixtures {
namespace {

void require(bool condition, const QString& complaint) {
    if (!condition) {
        throw Error(complaint.toStdString());
    }
}

} // namespace

WindowDriver::WindowDriver(ui::SampleSources samples) : samples_(std::move(samples)) {
    QCoreApplication::setOrganizationName("patchlab");
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, path("settings"));
    qputenv("XDG_DATA_HOME", QFile::encodeName(path(".data")));
    restart();
}

void WindowDriver::restart() {
    window.reset();
    window = std::make_unique<ui::MainWindow>(samples_, PATCHLAB_WINDOW);
    window->resize(1280, 720);
    window->show();
    require(QTest::qWaitForWindowExposed(window.get()), "the window did not appear");
}

void WindowDriver::click(const QString& button) const {
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    auto& found = find<QAbstractButton>(button);
    require(found.isVisible() && found.isEnabled(), button + " cannot be clicked");
    QTest::mouseClick(&found, Qt::LeftButton, {}, {8, found.height() / 2});
}

void WindowDriver::trigger(const QString& action) const {
    require(find<QAction>(action).isEnabled(), action + " is disabled");
    find<QAction>(action).trigger();
}

void WindowDriver::choose(const QString& comboBox, const QString& text) const {
    auto& box = find<QComboBox>(comboBox);
    require(box.findText(text) >= 0, comboBox + " does not offer " + text);
    box.setCurrentText(text);
    emit box.activated(box.currentIndex());
}

void WindowDriver::type(const QString& spinBox, const QString& text) const {
    auto& box = find<QAbstractSpinBox>(spinBox);
    box.selectAll();
    QTest::keyClicks(&box, text);
    QTest::keyClick(&box, Qt::Key_Return);
}

void WindowDriver::clickPixel(const QString& imageView, QPoint pixel) const {
    auto& view = find<ui::ImageView>(imageView);
    QTest::mouseClick(&view, Qt::LeftButton, {}, view.toWidget().map(pixel + QPointF(0.5, 0.5)).toPoint());
}

void WindowDriver::drag(const QString& imageView, QPoint from, QPoint to) const {
    auto& view = find<ui::ImageView>(imageView);
    const auto at = [&](QPointF pixel) { return view.toWidget().map(pixel + QPointF(0.5, 0.5)).toPoint(); };
    QTest::mousePress(&view, Qt::LeftButton, {}, at(from));
    QTest::mouseMove(&view, at(to));
    QTest::mouseRelease(&view, Qt::LeftButton, {}, at(to));
}

void WindowDriver::chooseFrom(const QString& button, const QString& text) const {
    click(button);
    QWidget* menu = QApplication::activePopupWidget();
    const QList<QAction*> actions = menu->actions();
    const auto action = std::ranges::find(actions, text, &QAction::text);
    require(action != actions.end(), button + " does not offer " + text);
    (*action)->trigger();
    menu->close();
}

void WindowDriver::clickAtom(int mosaic, int atom) const {
    auto& view = find<ui::MosaicView>("mosaics");
    const std::vector<int>& cells = view.mosaics().at(mosaic).cells;
    const int cell = cells.empty() ? atom : static_cast<int>(std::ranges::find(cells, atom) - cells.begin());
    QTest::mouseClick(&view, Qt::LeftButton, {}, view.gridOf(mosaic).cellRect(cell).center().toPoint());
}

void WindowDriver::drop(const QStringList& paths) const {
    QList<QUrl> urls;
    std::ranges::transform(paths, std::back_inserter(urls), QUrl::fromLocalFile);
    QMimeData files;
    files.setUrls(urls);
    QDragEnterEvent enter({}, Qt::CopyAction, &files, Qt::LeftButton, {});
    QDropEvent release({}, Qt::CopyAction, &files, Qt::LeftButton, {});
    QCoreApplication::sendEvent(window.get(), &enter);
    QCoreApplication::sendEvent(window.get(), &release);
}

void WindowDriver::switchTo(const QString& workspace) const {
    auto& tabs = find<QTabBar>("workspaces");
    for (int index = 0; index < tabs.count(); ++index) {
        if (tabs.tabText(index) == workspace) {
            QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(index).center());
        }
    }
    require(tabs.tabText(tabs.currentIndex()) == workspace, "there is no workspace " + workspace);
}

void WindowDriver::answerDialog(const QString& path) const {
    const QList<QFileDialog*> dialogs = window->findChildren<QFileDialog*>();
    const auto dialog = std::ranges::find_if(dialogs, &QWidget::isVisible);
    require(dialog != dialogs.end(), "no file dialog is open");
    (*dialog)->findChild<QLineEdit*>("fileNameEdit")->setText(path);
    static_cast<QDialog*>(*dialog)->accept();
}

void WindowDriver::save(const QString& action, const QString& name) const {
    trigger(action);
    answerDialog(path(name));
    waitUntilIdle();
}

void WindowDriver::answerQuestion(QMessageBox::StandardButton answer) const {
    const QList<QMessageBox*> boxes = window->findChildren<QMessageBox*>();
    const auto box = std::ranges::find_if(boxes, &QWidget::isVisible);
    require(box != boxes.end(), "no question is open");
    (*box)->button(answer)->click();
}

void WindowDriver::waitUntil(const std::function<bool()>& condition) const {
    require(QTest::qWaitFor(condition, 300'000), "waited in vain; the window says: " + message());
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
}

void WindowDriver::waitUntilIdle() const {
    waitUntil([this] { return !window->shell().activity.busy(); });
    for (ui::Playback* playback :
         std::initializer_list<ui::Playback*>{&window->explore().timeline(), &window->theory().experiment()}) {
        if (playback->playing()) {
            playback->seek(playback->length());
        }
    }
    waitUntil([this] { return !window->explore().settling(); });
}

void WindowDriver::open(const Image& image, const QString& name) const {
    window->open(store(image, path(name)));
    waitUntilIdle();
}

} // namespace patchlab::fixtures
