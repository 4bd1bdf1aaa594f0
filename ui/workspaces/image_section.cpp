#include "ui/workspaces/image_section.h"

#include "ui/views/viewport.h"

namespace patchlab::ui {
namespace {

QString summaryOf(const Image& image) {
    const ImageInfo& info = image.info();
    const QRect stored(0, 0, image.width(), image.height());
    const QSize size = uprightTransform(stored.size(), info.orientation).mapRect(stored).size();
    const QString kind = info.rgb                       ? QObject::tr("colour")
                         : image.pictureChannels() == 1 ? QObject::tr("grey")
                                                        : QObject::tr("%1 channels").arg(image.pictureChannels());
    constexpr std::array depths{"8-bit", "8-bit", "16-bit", "16-bit", "32-bit", "32-bit", "float", "float", "float"};
    return QString("%1×%2 %3, %4")
        .arg(size.width())
        .arg(size.height())
        .arg(kind, depths.at(static_cast<int>(info.sampleType)));
}

} // namespace

void addImageSection(Sidebar& sidebar, Document& document) {
    QLabel* name = noteLabel("imageName", QObject::tr("None yet"));
    name->setForegroundRole(QPalette::WindowText);
    QLabel* summary = noteLabel("imageSummary");
    sidebar.addHeading(QObject::tr("Image"));
    sidebar.form().addRow(name);
    sidebar.form().addRow(summary);
    QSpinBox* page = countBox(
        "page", 1, 1,
        QObject::tr("Steps through the pages of a stack. Like opening an image, this clears the runs in Explore."));
    sidebar.form().addRow(QObject::tr("Page"), page);
    sidebar.form().setRowVisible(page, false);
    QObject::connect(page, &QSpinBox::valueChanged, &document, [&document, page](int number) {
        document.turnTo(number - 1);
        if (const QSignalBlocker quiet(page); !document.jobs().busy()) { // The user is being asked, and may decline.
            page->setValue(document.source().page + 1);
        }
    });
    QObject::connect(&document, &Document::sourceChanged, &sidebar, [&document, &sidebar, name, summary, page] {
        const QSignalBlocker quiet(page);
        page->setMaximum(document.source().pageCount);
        page->setValue(document.source().page + 1);
        page->setSuffix(QObject::tr(" of %1").arg(page->maximum()));
        sidebar.form().setRowVisible(page, page->maximum() > 1);
        name->setText(document.source().name);
        summary->setText(summaryOf(document.source().picture->image()));
    });
}

} // namespace patchlab::ui
