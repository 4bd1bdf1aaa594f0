#pragma once

#include "core/pipeline/parameters.h"

#include <QVariantMap>

namespace patchlab::ui {

/// A look is all that depends on no camera or picture, as the parameter table names and spells it.
[[nodiscard]] QVariantMap lookOf(const Settings& settings);
/// Whatever the look does not name takes its default.
/// @throws InvalidOption
[[nodiscard]] Settings withLook(Settings settings, const QVariantMap& look);

/// By their names.
[[nodiscard]] QVariantMap storedLooks();
void storeLook(const QString& name, const QVariantMap& look);

} // namespace patchlab::ui
