// The whole public API.
#pragma once

#include "stipule/ask.hpp"
#include "stipule/eval.hpp"
#include "stipule/filter.hpp"
#include "stipule/infer.hpp"
#include "stipule/mongo.hpp"
#include "stipule/postgrest.hpp"
#include "stipule/predicate.hpp"
#include "stipule/program.hpp"
#include "stipule/record.hpp"
#include "stipule/sql.hpp"
#include "stipule/tool.hpp"
