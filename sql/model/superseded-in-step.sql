-- One row per entity and epoch whose changes `step` superseded.
SELECT entity, epoch FROM superseded WHERE {{fragments/live-generation}} AND commit = {step:UInt64} AND table_name = 'changes'
