from forensicspk.cli import main

main()
