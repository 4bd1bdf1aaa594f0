#include "tests/support/window_driver.h"

#include <QAbstractSpinBox>
#include <QAction>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QSettings>

namespace patchlab::fixtures {
namespace {

void require(bool condition, const QString& complaint) {
    if (!condition) {
        throw Error(complaint.toStdString());
    }
}

} // namespace

WindowDriver::WindowDriver(const QStringList& sampleFolders) {
    QCoreApplication::setOrganizationName("patchlab");
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, path("settings"));
    window = std::make_unique<ui::MainWindow>(sampleFolders);
    window->show();
    require(QTest::qWaitForWindowExposed(window.get()), "the window did not appear");
}

void WindowDriver::click(const QString& button) const {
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

void WindowDriver::waitUntil(const std::function<bool()>& condition) const {
    require(QTest::qWaitFor(condition, 300'000), "waited in vain; the window says: " + message());
}

void WindowDriver::waitUntilIdle() const {
    waitUntil([this] { return !window->shell().activity.busy(); });
}

void WindowDriver::open(const Image& image, const QString& name) const {
    window->open(store(image, path(name)));
    waitUntilIdle();
}

} // namespace patchlab::fixtures
