#pragma once

#error "SIMT code is not simulated"
