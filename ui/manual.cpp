#include "ui/manual.h"

#include "ui/views/controls.h"

#include <QAbstractTextDocumentLayout>
#include <QCoreApplication>
#include <QDir>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextTable>

namespace patchlab::ui {
namespace {

class ManualBrowser : public QTextBrowser {
public:
    static constexpr int pageWidth = 820;

    QVariant loadResource(int type, const QUrl& name) override {
        QVariant bytes = QTextBrowser::loadResource(type, name);
        if (type != QTextDocument::ImageResource) {
            return bytes;
        }
        QImage picture = QImage::fromData(bytes.toByteArray());
        if (picture.width() > pageWidth) {
            picture = picture.scaledToWidth(qRound(pageWidth * devicePixelRatioF()), Qt::SmoothTransformation);
            picture.setDevicePixelRatio(devicePixelRatioF());
        }
        return picture;
    }

protected:
    /// Qt's Markdown has no padding in tables, and gives headings no anchors.
    void doSetSource(const QUrl& name, QTextDocument::ResourceType type) override {
        QTextBrowser::doSetSource(name, type);
        for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
            if (auto* table = qobject_cast<QTextTable*>(frame)) {
                QTextTableFormat format = table->format();
                format.setCellPadding(4);
                format.setCellSpacing(0);
                format.setBorderCollapse(true);
                table->setFormat(format);
            }
        }
        for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
            const QString anchor = block.text().toLower().remove(QRegularExpression(R"([^\w -])")).replace(' ', '-');
            if (block.blockFormat().headingLevel() > 0 && anchor == name.fragment()) {
                std::ignore = document()->size(); // Lays out all of it, so that there is room to scroll.
                verticalScrollBar()->setValue(qRound(document()->documentLayout()->blockBoundingRect(block).top()));
            }
        }
    }
};

} // namespace

Manual::Manual(QWidget* parent) : QDialog(parent), browser_(named(new ManualBrowser, "manualPage", {})) {
    setWindowTitle(tr("Manual"));
    QPushButton* back = pushButton("manualBack", tr("Back"), {});
    QPushButton* contents = pushButton("manualContents", tr("Contents"), {});
    back->setShortcut(QKeySequence::Back);
    browser_->document()->setDocumentMargin(16);
    auto* grid = new QGridLayout(this);
    grid->addWidget(browser_, 1, 0, 1, 3);
    for (int column = 0; QPushButton * button : {back, contents}) {
        button->setAutoDefault(false);
        grid->addWidget(button, 0, column++);
    }
    grid->setColumnStretch(2, 1);
    resize(ManualBrowser::pageWidth + 90, 660);
    browser_->setFocus();
    connect(back, &QPushButton::clicked, browser_, &QTextBrowser::backward);
    connect(browser_, &QTextBrowser::backwardAvailable, back, &QPushButton::setEnabled);
    connect(contents, &QPushButton::clicked, this, [this] { turnTo("README.md#manual"); });
}

void Manual::turnTo(const QString& page) {
    const QString folder = QDir::cleanPath(QCoreApplication::applicationDirPath() + "/" PATCHLAB_MANUAL_FROM_PROGRAM);
    show();
    raise();
    browser_->setSource(QUrl::fromLocalFile(folder + "/").resolved(page));
}

} // namespace patchlab::ui
