; No files are named, because the sensor finds them.
(define (problem nightly)
  (:domain backup)
  (:init)
  (:goal (listed)))
