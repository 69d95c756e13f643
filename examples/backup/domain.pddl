; Compress each file, check each archive against its file, and then list them all in a manifest.
(define (domain backup)
  (:requirements :typing :universal-preconditions)
  (:types file)
  (:predicates (compressed ?file - file) (verified ?file - file) (listed))

  (:action compress
    :parameters (?file - file)
    :effect (compressed ?file))

  (:action verify
    :parameters (?file - file)
    :precondition (compressed ?file)
    :effect (verified ?file))

  (:action write-manifest
    :parameters ()
    :precondition (forall (?file - file) (verified ?file))
    :effect (listed)))
