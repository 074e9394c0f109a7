-- One row per live change, with the columns of model/located-changes.
SELECT * EXCEPT (collection, generation, commit, epoch) FROM changes WHERE {{fragments/live-changes}}
