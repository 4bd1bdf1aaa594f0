#include "ui/workspaces/denoise/looks.h"

#include <QSettings>

namespace patchlab::ui {
namespace {

QString lookKey(const Parameter& parameter) {
    return QString::fromStdString(std::string(parameter.name));
}

/// Version 1.0 stored other keys, and its enums' numbers.
QVariantMap migrated(const QVariantMap& look) {
    if (!look.contains("keepGrain")) {
        return look;
    }
    return {{"method", QStringList{"sparse", "balanced", "best", "fast"}.value(look["method"].toInt())},
            {"channels", QStringList{"auto", "colour", "separate"}.value(look["channels"].toInt())},
            {"strength", look["strength"].toString()},
            {"colour-strength", look["colourStrength"].toString()},
            {"keep-grain", look["keepGrain"].toString()},
            {"hot-pixels", look["hotPixels"].toString()}};
}

} // namespace

QVariantMap lookOf(const Settings& settings) {
    QVariantMap look;
    for (const Parameter& parameter : parameterTable()) {
        if (parameter.inLook) {
            look[lookKey(parameter)] = QString::fromStdString(parameter.field.get(settings));
        }
    }
    return look;
}

Settings withLook(Settings settings, const QVariantMap& look) {
    const QVariantMap usual = lookOf({});
    for (const auto& [name, text] : usual.asKeyValueRange()) {
        parameterNamed(name.toStdString()).set(settings, look.value(name, text).toString().toStdString());
    }
    return settings;
}

QVariantMap storedLooks() {
    QVariantMap looks = QSettings().value("looks").toMap();
    for (QVariant& look : looks) {
        look = migrated(look.toMap());
    }
    return looks;
}

void storeLook(const QString& name, const QVariantMap& look) {
    QVariantMap looks = storedLooks();
    looks[name] = look;
    QSettings().setValue("looks", looks);
}

} // namespace patchlab::ui
