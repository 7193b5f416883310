from enumerator.cli.main import main

main()
