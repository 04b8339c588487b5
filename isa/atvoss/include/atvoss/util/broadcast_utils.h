#pragma once

#error "The ATVOSS broadcast schedule (BroadcastSch) is not simulated"
