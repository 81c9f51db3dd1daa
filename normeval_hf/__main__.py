from normeval_hf.cli import main

raise SystemExit(main())
